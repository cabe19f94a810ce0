#include "core/verdict/verdict.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <cmath>

namespace tidemark {
namespace {

struct Member {
    Generation* generation = nullptr;
    const RecentUse* use = nullptr;
    std::optional<bool> isWarm; ///< by its LFU counters
};

bool isTied(const Member& earlier, const Member& later) {
    return later.use->steady() - earlier.use->steady() < 1.5 * idleResolution;
}

/// Judges the generations of one family.
class FamilyJudge {
public:
    FamilyJudge(const Picture& picture, const std::set<Bytes>& named, std::vector<Member> members)
        : m_evidence(picture.keyspace.evidence), m_rules(picture.rules), m_named(named),
          m_doubts(m_evidence.doubts.aboutUse()), m_quiet(std::ceil(m_rules.quietSeconds) + idleResolution),
          m_members(std::move(members)) {
        std::ranges::stable_sort(m_members, std::greater(), [](const Member& member) { return member.use->steady(); });
    }

    void run() const {
        const bool anyNamed =
            std::ranges::any_of(m_members, [this](const Member& m) { return m.generation->id.isAmong(m_named); });
        const bool hasLeader = !anyNamed && (m_members.size() == 1 || !isTied(m_members[1], m_members[0]));
        const std::size_t warm = countWarm();
        for (std::size_t rank = 0; rank < m_members.size(); ++rank)
            m_members[rank].generation->verdict = verdictOn(m_members[rank], rank == 0 && hasLeader, rank < warm);
    }

private:
    /// How many of the most recently used stay warm: the deployed one, the previous ones, and any that tie with them.
    [[nodiscard]] std::size_t countWarm() const {
        std::size_t places = m_rules.keepPrevious == 0 ? 0 : m_rules.keepPrevious + 1;
        const Member* last = nullptr;
        std::size_t count = 0;
        for (const Member& member : m_members) {
            if (places == 0 && (last == nullptr || !isTied(member, *last)))
                break;
            // Neither a pinned generation nor a few stray keys take a rollback target's place.
            if (places > 0 && member.use->witnesses().size() == RecentUse::kept &&
                (last == nullptr || !member.generation->id.isAmong(m_rules.pinned))) {
                --places;
                last = &member;
            }
            ++count;
        }
        return count;
    }

    /// When it will have been quiet for long enough, counting the reads that may have left no trace.
    [[nodiscard]] double quietEnd(const Member& member) const {
        return std::max(member.use->latest(), m_evidence.trustedSince) + m_evidence.forkSeconds + m_quiet;
    }

    /// One that has used ten keys since then, or as many as this one has.
    [[nodiscard]] const Generation* successorOf(const Member& member) const {
        const auto found = std::ranges::find_if(m_members, [&](const Member& other) {
            return std::min(other.use->steady(), m_evidence.now) >= quietEnd(member) &&
                   other.use->witnesses().size() >= member.use->witnesses().size();
        });
        return found == m_members.end() || member.use->latest() == never ? nullptr : found->generation;
    }

    /// What the idle times show, whatever the generation is named as.
    [[nodiscard]] Verdict byUse(const Member& member) const {
        Verdict verdict;
        const Doubts& doubts = m_evidence.doubts;
        if (member.use->latest() == never || doubts.has(Doubt::Kind::Unrecorded) || doubts.has(Doubt::Kind::Untrue))
            return verdict;
        verdict.idle = std::max(0.0, m_evidence.now - member.use->latest());
        if (*verdict.idle < m_quiet) {
            verdict.quietIn = quietEnd(member) - m_evidence.now;
            verdict.witness = member.use->witnesses().front().key;
        }
        if (const Generation* next = successorOf(member); next != nullptr && m_doubts.empty())
            verdict.successor = next->id.version;
        return verdict;
    }

    [[nodiscard]] Verdict verdictOn(const Member& member, bool leads, bool warm) const {
        const GenerationId& id = member.generation->id;
        Verdict verdict = byUse(member);
        verdict.named = id.isAmong(m_named) || id.isAmong(m_rules.pinned);
        verdict.kept = verdict.named || warm;
        const auto as = [&](State state, const QString& reason) {
            verdict.state = state;
            verdict.reason = reason;
            return verdict;
        };
        const double quietIn = std::ceil(quietEnd(member) - m_evidence.now);
        if (id.isAmong(m_named))
            return as(State::Current,
                      id.isAmong(m_rules.current) ? Tr::tr("named as current") : Tr::tr("named by the pointer key"));
        if (verdict.named)
            return as(State::Pinned, Tr::tr("kept on request"));
        if (!m_doubts.empty() && member.isWarm)
            return as(State::Unsure, (*member.isWarm ? Tr::tr("warm; %1") : Tr::tr("cold; %1")).arg(m_doubts.causes()));
        if (!m_doubts.empty())
            return as(State::Unsure, m_doubts.causes());
        if (!verdict.idle)
            return as(State::Unsure, Tr::tr("none of its keys has a usable idle time"));
        if (leads)
            return as(State::Current, Tr::tr("most recently used"));
        if (warm)
            return as(State::Pinned, Tr::tr("kept warm for a rollback"));
        if (verdict.isInUse())
            return as(State::Live, Tr::tr("quiet in %1 if left alone").arg(durationText(quietIn)));
        if (quietIn > 0)
            return as(State::Unsure, Tr::tr("%1 may have hidden reads; wait %2")
                                         .arg(m_evidence.trustedSince > member.use->latest()
                                                  ? Tr::tr("a restart, a failover or a policy switch")
                                                  : Tr::tr("a background save"),
                                              durationText(quietIn)));
        if (!verdict.successor)
            return as(State::Unsure, Tr::tr("nothing has replaced it yet; traffic on another version would settle it"));
        verdict.awaitsFork = m_evidence.doubts.has(Doubt::Kind::Fork);
        const QString replaced = Tr::tr("replaced by %1").arg(versionText(*verdict.successor));
        return verdict.awaitsFork ? as(State::Unsure, Tr::tr("%1, but a background save is hiding reads").arg(replaced))
                                  : as(State::Dead, replaced);
    }

    const Evidence& m_evidence;
    const Rules& m_rules;
    const std::set<Bytes>& m_named;
    Doubts m_doubts;
    double m_quiet;
    std::vector<Member> m_members; ///< most recently used first
};

/// An index and its entries can have layouts of their own and the same versions, and must go together or not at all.
void keepCompanionsTogether(std::vector<Generation>& generations, const Evidence& evidence) {
    std::multimap<BytesView, const Generation*> inUse;
    for (const Generation& generation : generations)
        if (generation.verdict.idle && !generation.verdict.successor)
            inUse.emplace(generation.id.version, &generation);
    for (Generation& generation : generations) {
        Verdict& verdict = generation.verdict;
        if (verdict.state != State::Dead && !verdict.awaitsFork)
            continue;
        for (auto [twin, end] = inUse.equal_range(generation.id.version); twin != end; ++twin) {
            const Family& theirs = twin->second->id.family;
            if (evidence.generations.contains({*verdict.successor, theirs})) {
                verdict.state = State::Unsure;
                verdict.awaitsFork = false;
                verdict.reason = Tr::tr("the same version is not dead under %1").arg(printable(theirs.layout));
            }
        }
    }
}

} // namespace

void judge(Picture& picture) {
    const Evidence& evidence = picture.keyspace.evidence;
    const std::set<Bytes> named = picture.namedCurrent();
    std::map<Family, std::vector<Member>> families;
    for (Generation& generation : picture.generations) {
        const Usage& usage = evidence.generations.at(generation.id);
        families[generation.id.family].push_back({&generation, &usage.recent, usage.warm});
    }
    for (auto& [family, members] : families)
        FamilyJudge(picture, named, std::move(members)).run();
    keepCompanionsTogether(picture.generations, evidence);
}

} // namespace tidemark
