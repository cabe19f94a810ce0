#pragma once

#include "core/monitor/attention.h"
#include "core/monitor/live_census.h"

namespace tidemark {

/// Keeps a picture of all of a server's databases up to date, through one set of connections and with one walk at a
/// time, so that each node has one pace. Lives on the watch's thread, for one connection.
class ServerCensus {
public:
    ServerCensus(const Target& target, RulesByDatabase rules, Attention attention, std::shared_ptr<OwnReads> ownReads,
                 Recollection& recollection, const std::stop_token& stop);

    /// At the address's database, and at a few of the others in turn.
    Picture look();
    /// The address's at the last look, in place of which it may have looked by proposals.
    [[nodiscard]] const std::vector<Layout>& savedLayouts() const { return m_savedLayouts; }
    /// After a failover or a resharding these connections are no longer the server. May block.
    bool isOutdated();
    void recount(const std::map<int, Evidence>& learnt);

    /// A person is waiting for a walk that is running.
    [[nodiscard]] bool awaitsWalk() const;
    [[nodiscard]] bool hasAwaitedWalk() const;
    [[nodiscard]] std::optional<double> firstWalkProgress() const;

private:
    struct Watched {
        std::optional<LiveCensus> census;
        std::optional<Picture> picture; ///< of another database, at its last look
        double lookedAt = never;
        bool isDenied = false;
    };

    Picture lookAt(int database);
    void lookAtOthers();
    [[nodiscard]] bool walks() const { return m_attention != Attention::Background; }

    Server m_server;
    int m_home;
    RulesByDatabase m_rules;
    bool m_ignoresReplicas;
    Attention m_attention;
    std::shared_ptr<OwnReads> m_ownReads;
    Recollection& m_recollection;
    std::map<int, Watched> m_databases;
    std::vector<Layout> m_savedLayouts;
    std::shared_ptr<const std::vector<Client>> m_clients;
    double m_nextClients = 0;
    double m_nextDial = 0;
    double m_nextReview;
};

} // namespace tidemark
