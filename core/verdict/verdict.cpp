#include "core/verdict/verdict.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/pattern.h"
#include "core/verdict/succession.h"

#include <cmath>
#include <ranges>

namespace tidemark {
namespace {

/// Judges the generations of one family.
class FamilyJudge {
public:
    FamilyJudge(const Picture& picture, const Doubts& doubts, std::vector<Member> members)
        : m_evidence(picture.keyspace.evidence), m_rules(picture.rules), m_doubts(doubts),
          m_refusing(picture.memory.refusing), m_quiet(std::ceil(m_rules.quietSeconds) + idleResolution),
          m_members(std::move(members)) {
        std::ranges::stable_sort(m_members, std::greater(), steadyUseOf);
        for (const Member& member : m_members)
            m_byLastUse.push_back(&member);
        std::ranges::stable_sort(m_byLastUse, std::greater(), [](const Member* member) { return member->life.last(); });
    }

    void run() const {
        const bool hasLeader = std::ranges::none_of(m_members, &Member::isCurrent) &&
                               (m_members.size() == 1 || !isTied(m_members[1], m_members[0]));
        const std::size_t warm = countWarm();
        for (std::size_t rank = 0; rank < m_members.size(); ++rank)
            m_members[rank].generation->verdict = verdictOn(m_members[rank], rank == 0 && hasLeader, rank < warm);
        keepWhatShowsANeighbour();
        for (const Member& member : m_members)
            noteStragglers(member);
        Verdict& first = m_members.front().generation->verdict;
        first.servesAlone = first.state == State::Current &&
                            std::ranges::all_of(std::span(m_members).subspan(1), [this](const Member& other) {
                                return steadyUseOf(m_members.front()) - other.life.last() >
                                       3 * idleResolution + 12 * other.life.meanGap();
                            });
    }

private:
    /// Neither a stray read nor a look at a few old keys moves it.
    static double steadyUseOf(const Member& member) {
        return member.life.latest(static_cast<std::size_t>(
            std::clamp(member.life.keys() / 100, 10.0, member.life.isGlimpsed() ? 10.0 : 30.0)));
    }

    static bool isTied(const Member& earlier, const Member& later) {
        return steadyUseOf(later) - steadyUseOf(earlier) < 1.5 * idleResolution;
    }

    /// How many of the most recently used stay warm: the deployed one, the previous ones, and any that tie with them.
    [[nodiscard]] std::size_t countWarm() const {
        std::size_t places = m_rules.keepPrevious == 0 ? 0 : m_rules.keepPrevious + 1;
        const Member* last = nullptr;
        std::size_t count = 0;
        for (const Member& member : m_members) {
            if (places == 0 && (last == nullptr || !isTied(member, *last)))
                break;
            // Neither a pinned generation nor a few keys take a rollback target's place.
            if (places > 0 && member.life.keys() >= RecentUse::kept && (last == nullptr || !member.isPinned)) {
                --places;
                last = &member;
            }
            ++count;
        }
        return count;
    }

    /// When its silence began, counting the reads that may have left no trace.
    [[nodiscard]] double silentSince(const Member& member) const {
        return std::max(member.life.last(), m_evidence.trustedSince) + m_evidence.forkSeconds;
    }

    /// Among a thousand, it is compared with those nearest to it in time and those used last.
    [[nodiscard]] Succession successionAmong(const std::vector<const Member*>& byLastUse, const Member& member) const {
        constexpr std::ptrdiff_t reach = 12;
        const auto place = std::ranges::lower_bound(byLastUse, member.life.last(), std::greater(),
                                                    [](const Member* other) { return other->life.last(); }) -
                           byLastUse.begin();
        std::vector<const Member*> compared(
            byLastUse.begin(), byLastUse.begin() + std::min(reach, std::max<std::ptrdiff_t>(0, place - reach)));
        compared.insert(compared.end(), byLastUse.begin() + std::max<std::ptrdiff_t>(0, place - reach),
                        byLastUse.begin() + std::min(std::ssize(byLastUse), place + reach));
        return successionOf(member, compared,
                            {.quiet = m_quiet,
                             .quietEnd = silentSince(member) + m_quiet,
                             .now = m_evidence.now,
                             .startedAt = m_evidence.startedAt,
                             .refusesWrites = m_refusing});
    }

    [[nodiscard]] double deadIn(const Member& member, const Succession& succession) const {
        return silentSince(member) + std::max(m_quiet, succession.silenceNeeded) - m_evidence.now;
    }

    /// A purge removes evidence too, and running it again must not delete what it has just spared.
    void keepWhatShowsANeighbour() const {
        const auto isDead = [](const Member* member) {
            return member->generation->verdict.state == State::Dead || member->generation->verdict.awaitsFork;
        };
        for (const Member& spared : m_members) {
            if (!spared.generation->verdict.deadIn)
                continue;
            for (const Member* witness : m_byLastUse | std::views::reverse) {
                if (!isDead(witness) || witness->life.last() < spared.life.first())
                    continue;
                std::vector<const Member*> left = m_byLastUse;
                std::erase_if(left, isDead);
                if (const Succession then = successionAmong(left, spared);
                    then.successor == nullptr || deadIn(spared, then) > 0)
                    break;
                Verdict& verdict = witness->generation->verdict;
                verdict.state = State::Unsure;
                verdict.awaitsFork = false;
                verdict.reason = Tr::tr("%1, but it is what shows that %2 may be in use; pin or purge that one")
                                     .arg(verdict.reason, versionText(spared.generation->id.version));
            }
        }
    }

    void noteStragglers(const Member& member) const {
        Verdict& verdict = member.generation->verdict;
        const std::size_t count = verdict.state == State::Live || verdict.deadIn ? member.life.stragglers(m_quiet) : 0;
        if (count == 0)
            return;
        Member rest = member;
        rest.life = member.life.withoutLatest(count);
        const Succession succession = successionAmong(m_byLastUse, rest);
        if (succession.successor == nullptr || deadIn(rest, succession) > 0)
            return;
        Stragglers few{.count = count,
                       .restIdle = m_evidence.now - rest.life.last(),
                       .successor = succession.successor->generation->id.version};
        for (const RecentUse::Witness& witness : member.usage->recent.witnesses() | std::views::take(count))
            few.names.push_back(discreetName(witness.key));
        verdict.stragglers = std::make_shared<const Stragglers>(std::move(few));
    }

    /// What the idle times show, whatever the generation is named as.
    [[nodiscard]] Verdict byUse(const Member& member) const {
        Verdict verdict;
        verdict.warm = member.usage->warm;
        if (!member.life.isKnown() || m_doubts.has(Doubt::Kind::Unrecorded) || m_doubts.has(Doubt::Kind::Untrue))
            return verdict;
        verdict.idle = std::max(0.0, m_evidence.now - member.life.last());
        verdict.age = std::max(*verdict.idle, m_evidence.now - member.life.first());
        if (*verdict.idle < m_quiet) {
            verdict.quietIn = silentSince(member) + m_quiet - m_evidence.now;
            verdict.witness = discreetName(member.usage->recent.witnesses().front().key);
        }
        return verdict;
    }

    /// Of one that is quiet. Its state and reason hold unless it is protected.
    void judgeSilence(const Member& member, Verdict& verdict) const {
        if (const double left = silentSince(member) + m_quiet - m_evidence.now; left > 0) {
            verdict.reason = Tr::tr("%1 may have hidden reads; wait %2")
                                 .arg(m_evidence.trustedSince > member.life.last()
                                          ? Tr::tr("a restart, a failover or a policy switch")
                                          : Tr::tr("a background save"),
                                      durationText(std::ceil(left)));
            return;
        }
        const Succession succession = successionAmong(m_byLastUse, member);
        if (succession.successor == nullptr) {
            verdict.awaitsSuccessor = true;
            verdict.reason = Tr::tr("nothing has replaced it yet; traffic on another version would settle it");
            return;
        }
        const Bytes& next = succession.successor->generation->id.version;
        if (const double left = deadIn(member, succession); left > 0) {
            verdict.deadIn = left;
            verdict.reason =
                (succession.habit == Succession::Habit::Seldom
                     ? Tr::tr(
                           "it is used seldom or in bursts, as by a second site or a timer; dead if unused for %1 more")
                     : Tr::tr("nothing took over from it, so it may be a nightly job or a build that is not live yet; "
                              "dead if unused for %1 more"))
                    .arg(durationText(std::ceil(left)));
            return;
        }
        if (m_evidence.mayHideRollback(m_byLastUse.front()->life.last(), m_quiet)) {
            verdict.reason = Tr::tr("a background save may have hidden a rollback; traffic on %1 would settle it")
                                 .arg(versionText(m_byLastUse.front()->generation->id.version));
            return;
        }
        verdict.successor = next;
        verdict.awaitsFork = m_evidence.doubts.has(Doubt::Kind::Fork);
        verdict.state = verdict.awaitsFork ? State::Unsure : State::Dead;
        verdict.reason = (verdict.awaitsFork ? Tr::tr("replaced by %1, but a background save is hiding reads")
                                             : Tr::tr("replaced by %1"))
                             .arg(versionText(next));
    }

    [[nodiscard]] Verdict verdictOn(const Member& member, bool leads, bool warm) const {
        Verdict verdict = byUse(member);
        if (verdict.isQuiet() && m_doubts.empty())
            judgeSilence(member, verdict);
        verdict.named = member.isCurrent || member.isPinned;
        verdict.kept = verdict.named || warm;
        const auto as = [&](State state, const QString& reason) {
            verdict.state = state;
            verdict.reason = reason;
            verdict.awaitsFork = verdict.awaitsSuccessor = false;
            verdict.deadIn.reset();
            return verdict;
        };
        if (member.isCurrent)
            return as(State::Current, member.generation->isAmong(m_rules.current) ? Tr::tr("named as current")
                                                                                  : Tr::tr("named by the pointer key"));
        if (member.isPinned)
            return as(State::Pinned, Tr::tr("kept on request"));
        if (!m_doubts.empty() && verdict.warm)
            return as(State::Unsure, (*verdict.warm ? Tr::tr("warm; %1") : Tr::tr("cold; %1")).arg(m_doubts.causes()));
        if (!m_doubts.empty())
            return as(State::Unsure, m_doubts.causes());
        if (!verdict.idle)
            return as(State::Unsure, Tr::tr("none of its keys has a usable idle time"));
        if (member.generation->isStray && verdict.isQuiet())
            return as(
                State::Unsure,
                Tr::tr(
                    "a stray, which nothing replaces: a few keys on their own, or a word in the place of a version"));
        if (leads && !member.generation->isStray)
            return as(State::Current, Tr::tr("most recently used"));
        if (warm)
            return as(State::Pinned, Tr::tr("kept warm for a rollback"));
        if (verdict.isInUse() && m_evidence.saysItLoaded && m_evidence.isOnlyLoading(member.life.last()))
            return as(State::Unsure,
                      Tr::tr("a restart reset its idle times; wait %1").arg(durationText(std::ceil(*verdict.quietIn))));
        if (verdict.isInUse())
            return as(State::Live, Tr::tr("quiet in %1 if left alone").arg(durationText(std::ceil(*verdict.quietIn))));
        return verdict;
    }

    const Evidence& m_evidence;
    const Rules& m_rules;
    const Doubts& m_doubts;
    bool m_refusing;
    double m_quiet;
    std::vector<Member> m_members;          ///< most steadily used first
    std::vector<const Member*> m_byLastUse; ///< latest first
};

/// An index and its entries can have layouts of their own and the same versions, and must go together or not at all.
void keepCompanionsTogether(std::vector<Generation>& generations, const Evidence& evidence) {
    std::multimap<std::pair<BytesView, BytesView>, const Family*> inUse;
    for (const Generation& generation : generations)
        if (generation.verdict.idle && !generation.verdict.successor && !generation.isStray)
            inUse.emplace(std::pair<BytesView, BytesView>(generation.id.version, generation.id.family.scope),
                          &generation.id.family);
    for (Generation& generation : generations) {
        Verdict& verdict = generation.verdict;
        if (verdict.state != State::Dead && !verdict.awaitsFork)
            continue;
        for (auto [twin, end] = inUse.equal_range({generation.id.version, generation.id.family.scope}); twin != end;
             ++twin) {
            if (evidence.generations.contains({*verdict.successor, *twin->second})) {
                verdict.state = State::Unsure;
                verdict.awaitsFork = false;
                verdict.reason = Tr::tr("the same version is in use under %1").arg(printable(twin->second->layout));
            }
        }
    }
}

} // namespace

void judge(Picture& picture) {
    const Evidence& evidence = picture.keyspace.evidence;
    const Doubts doubts = evidence.doubts.aboutUse();
    const std::set<Bytes> named = picture.namedCurrent();
    std::vector<std::vector<Generation*>> families(picture.families.size());
    for (Generation& generation : picture.generations)
        families.at(generation.family).push_back(&generation);
    for (const std::vector<Generation*>& family : families) {
        std::vector<Member> members;
        for (Generation* generation : family) {
            const Usage& usage = evidence.generations.at(generation->id);
            members.push_back({generation, &usage, Life(usage, generation->measure.keys.value),
                               generation->isAmong(named), generation->isAmong(picture.rules.pinned)});
        }
        FamilyJudge(picture, doubts, std::move(members)).run();
    }
    keepCompanionsTogether(picture.generations, evidence);
}

} // namespace tidemark
