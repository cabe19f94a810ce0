#include "core/monitor/server_census.h"

#include "core/base/wait.h"
#include "core/verdict/compose.h"

#include <ranges>

namespace tidemark {
namespace {

constexpr double redialInterval = 30;
constexpr double reviewInterval = 3;
constexpr double clientsInterval = 60;
constexpr std::size_t othersPerLook = 2;
constexpr std::size_t dueOthersPerLook = 4;

} // namespace

ServerCensus::ServerCensus(const Target& target, RulesByDatabase rules, Attention attention,
                           std::shared_ptr<OwnReads> ownReads, Recollection& recollection, const std::stop_token& stop)
    : m_server(target, stop, ownReads), m_home(target.database), m_rules(std::move(rules)),
      m_ignoresReplicas(m_rules(m_home).ignoreReplicas), m_attention(attention), m_ownReads(std::move(ownReads)),
      m_recollection(recollection), m_nextReview(clockNow() + reviewInterval) {
    std::set<Bytes> primaries;
    for (const ServerInfo& node : m_server.primaries()) {
        primaries.insert(node.runId);
        // A promoted replica has no trace of the reads that the old primary served.
        if (node.wasPromoted && !recollection.primaries.empty() && !recollection.primaries.contains(node.runId))
            recollection.trustedSince = clockNow();
    }
    recollection.primaries = std::move(primaries);
}

bool ServerCensus::isOutdated() {
    if (m_rules(m_home).ignoreReplicas != m_ignoresReplicas) {
        m_recollection.walkedAt.clear();
        return true;
    }
    if (clockNow() < m_nextReview && m_server.gap() == m_server.topology().gap)
        return false;
    m_nextReview = clockNow() + reviewInterval;
    return m_server.reviewTopology();
}

Picture ServerCensus::look() {
    m_server.refreshInfo();
    if (!m_ignoresReplicas && m_server.replicaProblem() && clockNow() >= m_nextDial) {
        m_server.dialReplicas();
        m_nextDial = m_server.replicaProblem() ? clockNow() + redialInterval : 0;
    }
    Picture home = lookAt(m_home);
    lookAtOthers();
    std::vector<Picture> others;
    for (const auto& [number, watched] : m_databases)
        if (watched.picture)
            others.push_back(*watched.picture);
    Picture whole = withOtherDatabases(std::move(home), std::move(others));
    if (whole.heldByStragglers() != nullptr && clockNow() >= m_nextClients) {
        m_nextClients = clockNow() + clientsInterval;
        m_clients = std::make_shared<const std::vector<Client>>(listClients(m_server));
    }
    whole.server.clients = m_clients;
    return whole;
}

Picture ServerCensus::lookAt(int database) {
    Watched& watched = m_databases[database];
    const Rules saved = m_rules(database);
    Looking& looking = m_recollection.looking[database];
    const bool proposes = !m_rules(m_home).accepted;
    if (proposes)
        looking.glance(m_server, saved);
    const Rules rules = proposes ? looking.applyTo(saved) : saved;
    if (database == m_home)
        m_savedLayouts = saved.scheme.layouts;
    if (watched.census && watched.census->rules().scheme != rules.scheme) {
        watched.census.reset();
        m_recollection.walkedAt.erase(database);
    }
    if (!watched.census)
        watched.census.emplace(m_server, rules, m_ownReads, m_recollection);
    watched.census->setRules(rules);
    watched.census->setDiscovers(proposes || m_attention == Attention::OnScreen);
    watched.lookedAt = clockNow();
    const bool mayWalk = walks() && std::ranges::none_of(m_databases, [](const auto& entry) {
                             return entry.second.census && entry.second.census->isWalking();
                         });
    Picture picture = compose(watched.census->look(mayWalk), rules);
    looking.search(picture.keyspace.discoverySample, saved, database);
    watched.census->noteAwaited(std::ranges::count_if(picture.generations, [&](const Generation& generation) {
        return generation.verdict.awaitsSuccessor && picture.membersOf(generation.family).front().verdict.isInUse();
    }));
    std::erase_if(m_recollection.wereCurrent, [&](const GenerationId& id) {
        return id.family.database == database && picture.keyspace.walked && picture.find(id) == nullptr;
    });
    for (const Generation* generation : picture.notable())
        if (generation->verdict.servesAlone && picture.families[generation->family].count > 1)
            m_recollection.wereCurrent.insert(generation->id);
    return picture;
}

void ServerCensus::lookAtOthers() {
    std::vector<int> numbers = m_server.otherDatabases();
    std::erase_if(m_databases, [&](const auto& entry) {
        return entry.first != m_home && std::ranges::count(numbers, entry.first) == 0;
    });
    std::erase_if(numbers, [this](int number) { return m_databases[number].isDenied; });
    std::set<int> due;
    for (const int number : numbers)
        if (const auto& census = m_databases[number].census; !census || (walks() && census->isDue()))
            due.insert(number);
    std::ranges::stable_sort(numbers, {}, [&](int number) {
        // One that waits for its turn to walk must not starve the rest.
        constexpr double headStart = 5;
        return m_databases[number].lookedAt - (due.contains(number) ? headStart : 0);
    });
    for (const int number : numbers | std::views::take(due.empty() ? othersPerLook : dueOthersPerLook)) {
        m_databases[number].isDenied = !m_server.select(number);
        if (!m_databases[number].isDenied)
            m_databases[number].picture = lookAt(number);
    }
    m_server.select(m_home);
}

void ServerCensus::recount(const std::map<int, Evidence>& learnt) {
    for (const auto& [number, evidence] : learnt)
        if (const auto found = m_databases.find(number); found != m_databases.end() && found->second.census)
            found->second.census->recount(evidence);
}

bool ServerCensus::awaitsWalk() const {
    return std::ranges::any_of(
        m_databases, [](const auto& entry) { return entry.second.census && entry.second.census->awaitsWalk(); });
}

bool ServerCensus::hasAwaitedWalk() const {
    return std::ranges::any_of(
        m_databases, [](const auto& entry) { return entry.second.census && entry.second.census->hasAwaitedWalk(); });
}

std::optional<double> ServerCensus::firstWalkProgress() const {
    return m_databases.at(m_home).census->firstWalkProgress();
}

} // namespace tidemark
