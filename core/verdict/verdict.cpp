#include "core/verdict/verdict.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

struct Candidate {
    const Bytes* version = nullptr;
    const Usage* usage = nullptr;
    RecentUse use;
};

class Judge {
public:
    Judge(const Evidence& evidence, const Rules& rules)
        : m_evidence(evidence), m_rules(rules), m_named(namedCurrent(evidence, rules)),
          m_quiet(std::ceil(rules.quietSeconds) + idleResolution) {
        for (const auto& [version, usage] : evidence.generations)
            m_candidates.push_back({.version = &version, .usage = &usage, .use = usage.overall()});
        std::ranges::stable_sort(m_candidates, std::greater(), [](const Candidate& c) { return c.use.steady(); });
        std::map<std::size_t, std::vector<const Candidate*>> families;
        for (const Candidate& candidate : m_candidates)
            for (const auto& [layout, use] : candidate.usage->byLayout)
                families[layout].push_back(&candidate);
        m_families = std::move(families);
        if (!evidence.doubt)
            for (const auto& [layout, family] : m_families)
                rank(family);
    }

    [[nodiscard]] Verdicts verdicts() const {
        Verdicts all;
        for (const Candidate& candidate : m_candidates)
            all.emplace(*candidate.version, verdictOn(candidate));
        return all;
    }

private:
    static bool tied(const Candidate* earlier, const Candidate* later) {
        return later->use.steady() - earlier->use.steady() < 1.5 * idleResolution;
    }

    /// Finds the most recently used generation and the ones to keep warm, among those that share a layout.
    void rank(std::vector<const Candidate*> family) {
        const auto isNamed = [this](const Candidate* c) { return m_named.contains(*c->version); };
        const auto named = std::ranges::find_if(family, isNamed);
        const std::optional<double> namedUse =
            named != family.end() ? std::optional((*named)->use.steady()) : std::nullopt;
        std::erase_if(family, [&](const Candidate* c) { return isNamed(c) || c->use.steady() == never; });
        if (family.empty())
            return;
        const Candidate* first = family.front();
        if (!namedUse && (family.size() == 1 || !tied(family[1], first)))
            m_leaders.insert(first);
        if (!namedUse || first->use.steady() > *namedUse + m_quiet) // it is the deployed one, so not a previous one
            family.erase(family.begin());
        keepWarm(family);
    }

    void keepWarm(const std::vector<const Candidate*>& previous) {
        std::size_t places = m_rules.keepPrevious;
        const Candidate* last = nullptr;
        for (const Candidate* candidate : previous) {
            if (places == 0 && (last == nullptr || !tied(candidate, last)))
                return;
            m_warm.insert(candidate);
            // Neither a pinned generation nor a few stray keys take a rollback target's place.
            if (places > 0 && !m_rules.pinned.contains(*candidate->version) &&
                candidate->use.witnesses().size() == RecentUse::kept) {
                --places;
                last = candidate;
            }
        }
    }

    /// The latest moment at which the generation may have been used, seen or not.
    [[nodiscard]] double latestPossibleUse(const Candidate& candidate) const {
        return std::max(candidate.use.latest(), m_evidence.trustedSince) + m_evidence.forkSeconds;
    }

    /// Rule 3, under every layout in which the generation has keys. Layouts may be versioned separately, so use
    /// under one of them does not show that the generation was replaced under another.
    [[nodiscard]] const Candidate* successor(const Candidate& candidate) const {
        const double quietEnd = latestPossibleUse(candidate) + m_quiet;
        const Candidate* found = nullptr;
        for (const auto& [layout, use] : candidate.usage->byLayout) {
            found = nullptr;
            for (const Candidate* other : m_families.at(layout)) {
                if (std::min(other->use.steady(), m_evidence.now) < quietEnd)
                    break;
                if (other->usage->byLayout.at(layout).steady() + idleResolution >= use.steady()) {
                    found = other;
                    break;
                }
            }
            if (found == nullptr)
                return nullptr;
        }
        return found;
    }

    [[nodiscard]] Verdict verdictOn(const Candidate& candidate) const {
        Verdict verdict;
        const bool seen = candidate.use.latest() != never;
        const bool legible = seen && (!m_evidence.doubt || m_evidence.doubt->kind != Doubt::Kind::Unrecorded);
        const double quietIn = latestPossibleUse(candidate) + m_quiet - m_evidence.now;
        if (legible) {
            verdict.steadyUse = candidate.use.steady();
            verdict.idle = std::max(0.0, m_evidence.now - candidate.use.latest());
            if (*verdict.idle < m_quiet) {
                verdict.quietIn = quietIn;
                verdict.witness = candidate.use.witnesses().front().key;
            }
        }
        const Candidate* next = seen && !m_evidence.doubt ? successor(candidate) : nullptr;
        const auto as = [&](State state, const QString& reason) {
            verdict.state = state;
            verdict.reason = reason;
            return verdict;
        };

        verdict.named = m_named.contains(*candidate.version) || m_rules.pinned.contains(*candidate.version);
        if (m_named.contains(*candidate.version)) {
            if (next != nullptr && !m_named.contains(*next->version))
                verdict.overtaken = *next->version;
            return as(State::Current, m_evidence.pointer == *candidate.version ? Tr::tr("named by the pointer key")
                                                                               : Tr::tr("named as current"));
        }
        if (verdict.named)
            return as(State::Pinned, Tr::tr("kept on request"));
        if (m_evidence.doubt)
            return as(State::Unsure, m_evidence.doubt->cause);
        if (m_leaders.contains(&candidate))
            return as(State::Current, Tr::tr("most recently used"));
        if (m_warm.contains(&candidate))
            return as(State::Pinned, Tr::tr("kept warm for a rollback"));
        if (!seen)
            return as(State::Unsure, Tr::tr("none of its keys has a usable idle time"));
        if (verdict.isInUse())
            return as(State::Live, Tr::tr("quiet in %1 if left alone").arg(durationText(std::ceil(quietIn))));
        if (quietIn > 0) {
            const QString cause =
                m_evidence.forkSeconds > 0 ? Tr::tr("a background save") : Tr::tr("a policy switch or a failover");
            return as(State::Unsure,
                      Tr::tr("%1 may have hidden reads; wait %2").arg(cause, durationText(std::ceil(quietIn))));
        }
        if (next == nullptr)
            return as(State::Unsure, Tr::tr("nothing has replaced it yet; traffic on another version would settle it"));
        return as(State::Dead, Tr::tr("replaced by %1").arg(versionText(*next->version)));
    }

    const Evidence& m_evidence;
    const Rules& m_rules;
    std::set<Bytes> m_named;
    double m_quiet;
    std::vector<Candidate> m_candidates;                             ///< most recently used first
    std::map<std::size_t, std::vector<const Candidate*>> m_families; ///< by layout, in the same order
    std::set<const Candidate*> m_leaders;                            ///< most recently used, where none is named
    std::set<const Candidate*> m_warm;
};

} // namespace

std::set<Bytes> namedCurrent(const Evidence& evidence, const Rules& rules) {
    std::set<Bytes> named = rules.current;
    if (evidence.pointer && !evidence.pointer->empty())
        named.insert(*evidence.pointer);
    return named;
}

Verdicts judge(const Evidence& evidence, const Rules& rules) {
    return Judge(evidence, rules).verdicts();
}

} // namespace tidemark
