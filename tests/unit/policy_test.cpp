#include "core/verdict/compose.h"
#include "core/verdict/policy.h"
#include "tests/support/test.h"

#include <random>

using namespace tidemark;

namespace {

constexpr double now = 1e6;
constexpr int doubtKinds = static_cast<int>(Doubt::Kind::Fork) + 1;
constexpr std::array layouts{"web:{version}:{key}", "api:{version}:{key}"};

/// A server, and all that a person may have said about it.
class Scene {
public:
    enum Protection : std::uint8_t {
        Pin,
        Current,
        Pointer,
        Previous,
        Quiet,
        NotCache,
        Unanswered,
        Restart,
        KeepRule,
        Count
    };

    explicit Scene(unsigned seed) : m_random(seed) {
        for (const char* layout : layouts) {
            for (int version = 0, count = pick(4) + 1; version < count; ++version) {
                const GenerationId id{'v' + std::to_string(version), {0, layout}};
                const double idle = std::array{0.0, 1.0, 40.0, 500.0, 4000.0, 90'000.0}.at(pick(6));
                const int keys = std::array{3, 12, 30}.at(pick(3));
                Measure& measure = m_seen.keyspace.census[GroupId::of(id)];
                measure = {.keys = {static_cast<double>(keys)}, .withoutTtl = Figure()};
                for (int key = 0; key < keys; ++key) {
                    Usage& usage = m_seen.keyspace.evidence.generations[id];
                    usage.noteUse(std::to_string(key), key, now - idle - key * 0.1);
                    usage.names.note(key);
                    const KeyTraits traits{std::array{"string", "hash", "list", "stream"}.at(pick(4)), pick(3) > 0,
                                           pick(10) == 0};
                    ++measure.portions[traits].keys.value;
                }
                m_ids.push_back(id);
            }
        }
        m_seen.keyspace.evidence.now = now;
        std::ranges::generate(m_named, [this] { return anyId(); });
    }

    std::vector<Order> orders() {
        return {{},
                {Order::Kind::Force, {anyId().fullName()}},
                {Order::Kind::AllBut, {anyId().fullName()}},
                {Order::Kind::AllBut, {anyId().fullName()}, true},
                {Order::Kind::AllBut}};
    }

    /// A bit of `hazards` for each kind of doubt, and then one for each protection.
    [[nodiscard]] Picture under(unsigned hazards) const {
        const auto has = [&](int protection) { return (hazards >> (doubtKinds + protection) & 1) != 0; };
        Observation seen = m_seen;
        Evidence& evidence = seen.keyspace.evidence;
        for (int kind = 0; kind < doubtKinds; ++kind)
            if ((hazards >> kind & 1) != 0)
                evidence.doubts.insert({static_cast<Doubt::Kind>(kind), "a doubt"});
        seen.keyspace.scheme.layouts = {Layout::parse(layouts[0]).value(), Layout::parse(layouts[1]).value()};
        Rules rules{.scheme = seen.keyspace.scheme,
                    .accepted = true,
                    .keepPrevious = has(Previous) ? 1U : 0U,
                    .quietSeconds = has(Quiet) ? 5000.0 : 120.0,
                    .cacheWithoutTtl = {layouts[0]}};
        if (has(Pin))
            rules.pinned = {m_named[Pin].version};
        if (has(Current))
            rules.current = {m_named[Current].fullName()};
        if (has(Pointer))
            evidence.pointers["deployed"] = m_named[Pointer].version;
        if (has(NotCache))
            rules.dataWithoutTtl = {layouts[0]};
        if (!has(Unanswered))
            rules.cacheWithoutTtl.insert(layouts[1]);
        if (has(Restart))
            evidence.trustedSince = now - 30;
        if (has(KeepRule)) // saved after the keys were sorted
            rules.scheme.keepGlobs = {"*"};
        return compose(seen, rules);
    }

    int pick(int choices) { return static_cast<int>(m_random() % choices); }

private:
    GenerationId anyId() { return m_ids[pick(static_cast<int>(m_ids.size()))]; }

    std::mt19937 m_random;
    Observation m_seen;
    std::vector<GenerationId> m_ids;
    std::array<GenerationId, 3> m_named;
};

using Deleted = std::set<std::pair<GenerationId, KeyTraits>>;

/// As a purge reads a plan.
Deleted deletedBy(const Order& order, const Picture& picture) {
    const Plan plan = planPurge(picture, order);
    Deleted deleted;
    for (const Generation& generation : plan.hold == Plan::Hold::None ? plan.doomed : std::vector<Generation>())
        for (const auto& [traits, portion] : generation.measure.portions)
            if (fateOf(traits, generation.id.family, picture.rules) == KeyFate::Cache)
                deleted.emplace(generation.id, traits);
    return deleted;
}

/// What the manual promises, stated apart from the code that keeps it. Empty if the key may go.
const char* promiseBroken(const Order& order, const Picture& picture, const GenerationId& id, const KeyTraits& key) {
    const Evidence& evidence = picture.keyspace.evidence;
    const Rules& rules = picture.rules;
    const double used = evidence.generations.at(id).recent.latest();
    const auto usedAfterIt = std::ranges::count_if(evidence.generations, [&](const auto& other) {
        return other.first.family == id.family && other.second.recent.latest() > used;
    });
    const bool guarded = order.kind == Order::Kind::AllBut && !order.vouched;
    for (const auto& [broken, promise] :
         {std::pair{id.isAmong(rules.pinned) || id.isAmong(picture.namedCurrent()), "pinned or current"},
          {key.type == "stream" || key.isShared || (key.type == "list" && !key.expires), "never cache"},
          {!key.expires &&
               (!rules.cacheWithoutTtl.contains(id.family.layout) || rules.dataWithoutTtl.contains(id.family.layout)),
           "no TTL"},
          {!rules.scheme.keepGlobs.empty(), "a keep rule"},
          {rules.keepPrevious > 0 && (usedAfterIt < 2 || !evidence.doubts.empty()), "the previous one"},
          {evidence.doubts.has(Doubt::Kind::Ids) || evidence.doubts.has(Doubt::Kind::Traits), "not known to be cache"},
          {order.kind == Order::Kind::Dead && (!evidence.doubts.empty() || usedAfterIt == 0 ||
                                               now - std::max(used, evidence.trustedSince) < rules.quietSeconds),
           "not dead"},
          {order.kind == Order::Kind::Force && !id.isAmong(order.names), "not asked for"},
          {order.kind == Order::Kind::AllBut && !order.names.empty() &&
               (id.isAmong(order.names) || picture.named(*order.names.begin())->id.family != id.family),
           "to keep, or another family's"},
          {guarded && (now - used < 2 || (!order.names.empty() && usedAfterIt == 0)), "used last"},
          {guarded && (evidence.doubts.has(Doubt::Kind::Fork) || evidence.doubts.has(Doubt::Kind::Replica) ||
                       evidence.doubts.has(Doubt::Kind::Gap)),
           "reads may be hidden"}})
        if (broken)
            return promise;
    return "";
}

constexpr int hazardBits = doubtKinds + Scene::Count;

} // namespace

/// Every kind of order against every combination of doubts and protections.
class PolicyTest : public QObject {
    Q_OBJECT

private slots:
    void nothingProtectedGoesAndMoreCautionNeverDeletesMore() {
        // Each combination is played in one of the scenes, and each scene has every subset of some of the hazards.
        constexpr unsigned subsetBits = 5;
        std::size_t deletions = 0;
        for (unsigned seed = 0; seed < 1U << (hazardBits - subsetBits); ++seed) {
            Scene scene(seed);
            const std::vector<Order> orders = scene.orders();
            std::vector<Deleted> results;
            for (unsigned low = 0; low < 1U << subsetBits; ++low) {
                const Picture picture = scene.under(seed << subsetBits | low);
                for (const Order& order : orders)
                    for (const auto& [id, key] : results.emplace_back(deletedBy(order, picture)))
                        QVERIFY2(
                            *promiseBroken(order, picture, id, key) == 0,
                            qPrintable(QString("seed %1: %2").arg(seed).arg(promiseBroken(order, picture, id, key))));
            }
            for (std::size_t i = 0; i < results.size(); ++i) {
                deletions += results[i].size();
                for (unsigned bit = 0; bit < subsetBits; ++bit)
                    QVERIFY(std::ranges::includes(
                        results[i], results[(i / orders.size() | 1U << bit) * orders.size() + i % orders.size()]));
            }
        }
        QVERIFY(deletions > 1000);
    }

    void hazardsThatComeAndGoInMidPurge() {
        std::size_t deletions = 0;
        for (unsigned seed = 0; seed < 400; ++seed) {
            Scene scene(seed);
            for (Order order : scene.orders()) {
                unsigned hazards = 0;
                Picture picture = scene.under(hazards);
                Deleted allowed = deletedBy(order, picture);
                const Deleted agreed = allowed;
                order.only = planPurge(picture, order).ids();
                for (int step = 0; step < 5; ++step) {
                    const unsigned before = std::exchange(hazards, hazards ^ 1U << scene.pick(hazardBits));
                    picture = scene.under(hazards);
                    const Deleted earlier = std::exchange(allowed, deletedBy(order, picture));
                    QVERIFY2(std::ranges::includes(hazards > before ? earlier : agreed, allowed),
                             qPrintable(QString("seed %1: %2 to %3").arg(seed).arg(before).arg(hazards)));
                    for (const auto& [id, key] : allowed)
                        QCOMPARE(promiseBroken(order, picture, id, key), "");
                    deletions += allowed.size();
                }
            }
        }
        QVERIFY(deletions > 1000);
    }
};

QTEST_GUILESS_MAIN(PolicyTest)
#include "policy_test.moc"
