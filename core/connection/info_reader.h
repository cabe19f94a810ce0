#pragma once

#include "core/connection/protocol.h"
#include "core/connection/server_info.h"

#include <set>

namespace tidemark {

/// Keeps one node's ServerInfo, with no I/O. INFO leaves a few things open, so what it said last decides which other
/// questions go with the next one.
class InfoReader {
public:
    enum class Question { Info, CommandStats, KeyCount, Ping, ReplicasNeeded, LinkToPrimary, LinksToReplicas };
    using Questions = std::set<Question>;

    explicit InfoReader(const Target& target) : m_address(target.address()), m_database(target.database) {}

    [[nodiscard]] Questions questions() const;
    static Commands commandsFor(const Questions& questions);
    /// Returns false if the replies raise a question that was not asked.
    bool take(const Questions& asked, const Replies& replies);

    /// Whether to fill ServerInfo::linkedAt from now on.
    void setDatesLinks(bool dates) { m_datesLinks = dates; }
    /// True if it should be filled, and the node does not allow it.
    [[nodiscard]] bool cannotDateLinks() const;
    /// The next questions include those that were denied, which may have been granted since.
    void forgetDenials() { m_denied.clear(); }

    [[nodiscard]] const ServerInfo& info() const { return m_info; }

private:
    [[nodiscard]] std::optional<Question> linkQuestion() const;
    void takeAnswer(Question question, const Reply& reply);
    void takeLinks(BytesView clients);
    /// Where the node will not say whether it takes writes, goes by INFO alone.
    void inferWriteFault(const ServerInfo& before);

    QString m_address;
    int m_database;
    ServerInfo m_info;
    Questions m_denied;
    bool m_datesLinks = false;
    std::optional<double> m_refusedForReplicasAt;
};

} // namespace tidemark
