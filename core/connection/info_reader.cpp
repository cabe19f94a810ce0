#include "core/connection/info_reader.h"

#include "core/base/wait.h"
#include "core/connection/write_fault.h"

#include <QRegularExpression>

#include <algorithm>

namespace tidemark {

InfoReader::Questions InfoReader::questions() const {
    Questions all{Question::Info, m_info.denied ? Question::KeyCount : Question::CommandStats};
    // Whether a failed save stops writes depends on settings that INFO leaves out, but PING fails exactly when they do.
    if (m_info.denied || m_info.saveFailed || m_info.appendFailed)
        all.insert(Question::Ping);
    if (m_info.goodReplicas > 0)
        all.insert(Question::ReplicasNeeded);
    if (const auto link = linkQuestion())
        all.insert(*link);
    std::erase_if(all, [this](Question question) { return m_denied.contains(question); });
    return all;
}

std::optional<InfoReader::Question> InfoReader::linkQuestion() const {
    if (m_datesLinks && m_info.isReplica) // it can synchronise again at any time
        return Question::LinkToPrimary;
    if (m_datesLinks && !m_info.linkedAt && m_info.hasReplicas())
        return Question::LinksToReplicas;
    return std::nullopt;
}

bool InfoReader::cannotDateLinks() const {
    const auto link = linkQuestion();
    return link && m_denied.contains(*link);
}

Commands InfoReader::commandsFor(const Questions& questions) {
    static const std::map<Question, Commands> words{
        {Question::Info, {"INFO"}},
        {Question::CommandStats, {"INFO", "commandstats"}},
        {Question::KeyCount, {"DBSIZE"}},
        {Question::Ping, {"PING"}},
        {Question::ReplicasNeeded, {"CONFIG", "GET", "min-slaves-to-write"}}, // the names that every version knows
        {Question::LinkToPrimary, {"CLIENT", "LIST", "TYPE", "master"}},
        {Question::LinksToReplicas, {"CLIENT", "LIST", "TYPE", "slave"}}};
    // Sent in one write, these run back to back, so the hit count and the probe count are of the same moment.
    Commands commands;
    for (const Question question : questions)
        commands.append(words.at(question));
    return commands;
}

bool InfoReader::take(const Questions& asked, const Replies& replies) {
    const Reply& general = replies.at(0);
    if (general.isError() && !general.isDenial())
        general.fail("INFO");
    const ServerInfo before =
        std::exchange(m_info, parseInfo(Bytes(general.text()) + '\n' + Bytes(replies.at(1).text())));
    m_info.at = clockNow();
    m_info.address = m_address;
    m_info.denied = general.isError();
    m_info.linkedAt = before.linkedAt;
    for (std::size_t i = 0; const Question question : asked)
        takeAnswer(question, replies.at(i++));
    if (!m_info.writeFault)
        inferWriteFault(before);
    return std::ranges::includes(asked, questions());
}

void InfoReader::takeAnswer(Question question, const Reply& reply) {
    switch (question) {
    case Question::Info:
    case Question::CommandStats:
        return;
    case Question::KeyCount:
        if (const auto keys = reply.integer())
            m_info.databases[m_database].keys = *keys;
        return;
    case Question::Ping:
        m_info.writeFault = writeFaultIn(reply);
        if (reply.isDenial())
            m_denied.insert(question);
        return;
    case Question::ReplicasNeeded:
        if (const auto setting = reply.strings(); setting.size() != 2)
            m_denied.insert(question);
        else if (!m_info.writeFault && m_info.goodReplicas &&
                 *m_info.goodReplicas < QByteArrayView(setting[1]).toLongLong())
            m_info.writeFault = writeFaultText(WriteFault::Replicas);
        return;
    case Question::LinkToPrimary:
    case Question::LinksToReplicas:
        if (reply.isError())
            m_denied.insert(question);
        else
            takeLinks(reply.text());
    }
}

void InfoReader::takeLinks(BytesView clients) {
    constexpr double ageResolution = 1;
    static const QRegularExpression age(R"( age=(\d+))");
    std::optional<double> oldest;
    for (const auto& match : age.globalMatch(QString::fromLatin1(QByteArrayView(clients))))
        oldest = std::max(oldest, std::optional(match.captured(1).toDouble()));
    if (!oldest && !m_info.isReplica)
        return;
    // A replica with no link synchronised, at the latest, as it lost it.
    const double at = m_info.at - std::max(0.0, oldest.value_or(m_info.secondsUnlinked) - ageResolution);
    if (!m_info.linkedAt || at > *m_info.linkedAt + 1.5 * ageResolution) // else it is the same link
        m_info.linkedAt = at;
}

void InfoReader::inferWriteFault(const ServerInfo& before) {
    constexpr double lately = 10;
    if (m_info.goodReplicas != before.goodReplicas)
        m_refusedForReplicasAt.reset();
    else if (m_info.counters.refusedForReplicas > before.counters.refusedForReplicas)
        m_refusedForReplicasAt = m_info.at;
    if (m_denied.contains(Question::Ping) && (m_info.saveFailed || m_info.appendFailed)) // as by default
        m_info.writeFault = writeFaultText(m_info.appendFailed ? WriteFault::Append : WriteFault::Save);
    else if (m_info.goodReplicas == 0 ||
             (m_denied.contains(Question::ReplicasNeeded) && m_refusedForReplicasAt > m_info.at - lately))
        m_info.writeFault = writeFaultText(WriteFault::Replicas);
}

} // namespace tidemark
