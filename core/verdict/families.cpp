#include "core/verdict/families.h"

#include "core/base/tr.h"
#include "core/layout/pattern.h"

#include <numeric>

#include <QRegularExpression>

namespace tidemark {
namespace {

constexpr double fewestKeys = 10;

/// Disjoint sets of the numbers below some size.
class Partition {
public:
    explicit Partition(std::size_t size) : m_parents(size) { std::ranges::iota(m_parents, 0); }

    std::size_t rootOf(std::size_t item) {
        while (m_parents[item] != item)
            item = m_parents[item] = m_parents[m_parents[item]];
        return item;
    }
    void join(std::size_t a, std::size_t b) { m_parents[rootOf(a)] = rootOf(b); }

private:
    std::vector<std::size_t> m_parents;
};

/// A chance match or two does not decide it, unless they are all that either has.
bool sharesNames(const std::vector<NameHash>& a, const std::vector<NameHash>& b, std::size_t shared) {
    if (a == b)
        return true;
    const auto limitOf = [](const std::vector<NameHash>& sketch) {
        return sketch.size() == NameSketch::most ? sketch.back() : ~NameHash();
    };
    const NameHash limit = std::min(limitOf(a), limitOf(b));
    const auto comparable =
        std::min(std::ranges::upper_bound(a, limit) - a.begin(), std::ranges::upper_bound(b, limit) - b.begin());
    return shared >= 3 && std::cmp_greater_equal(shared * 50, comparable);
}

Partition kinAmong(std::span<Generation* const> members, const Evidence& evidence) {
    // Each is compared with a few of the others that have a name of its own, which is enough to link them all.
    constexpr std::size_t neighbours = 4;
    std::vector<std::vector<NameHash>> sketches;
    std::ranges::transform(members, std::back_inserter(sketches), [&](const Generation* member) {
        return evidence.generations.at(member->id).names.hashes();
    });
    std::vector<std::pair<NameHash, std::uint32_t>> holders;
    for (std::uint32_t member = 0; member < members.size(); ++member)
        for (const NameHash name : sketches[member])
            holders.emplace_back(name, member);
    std::ranges::stable_sort(holders); // which merges, and these are sorted runs
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (std::size_t i = 0; i < holders.size(); ++i)
        for (std::size_t j = i + 1;
             j < std::min(holders.size(), i + 1 + neighbours) && holders[j].first == holders[i].first; ++j)
            pairs.emplace_back(holders[i].second, holders[j].second);
    std::ranges::sort(pairs);
    Partition kin(members.size());
    for (auto run = pairs.begin(); run != pairs.end();) {
        const auto end = std::ranges::upper_bound(run, pairs.end(), *run);
        if (kin.rootOf(run->first) != kin.rootOf(run->second) &&
            sharesNames(sketches[run->first], sketches[run->second], end - run))
            kin.join(run->first, run->second);
        run = end;
    }
    return kin;
}

/// A placeholder for a random id of some length also catches names such as "creditnote", which are no version.
bool isAWord(const GenerationId& id) {
    static const QRegularExpression anyCharacters(R"(\{version:([6-9]|\d\d+)\})");
    static const QRegularExpression words(R"(^(?:(?:[A-Z]?[a-z]{3,}+[-_.]?)+|[a-z_.-]+|[A-Z_.-]+)\d*$)");
    return QString::fromStdString(id.version).contains(words) &&
           QString::fromStdString(id.family.layout).contains(anyCharacters);
}

/// The commonest, with a star for the version.
Bytes patternOfNames(const Generation& generation) {
    const std::vector<Bytes> patterns = generation.measure.names
                                            ? commonestPatterns(*generation.measure.names, generation.id.version)
                                            : std::vector<Bytes>();
    Bytes pattern = patterns.empty() ? Bytes() : patterns.front();
    if (const std::size_t at = pattern.find(generation.id.version); at != Bytes::npos)
        pattern.replace(at, generation.id.version.size(), "*");
    return pattern;
}

/// The generations of one layout and scope.
class Splitter {
public:
    Splitter(std::span<Generation* const> members, const Evidence& evidence)
        : m_members(members), m_families(kinAmong(members, evidence)), m_kinSizes(members.size()),
          m_patterns(members.size()) {
        for (std::size_t i = 0; i < members.size(); ++i)
            ++m_kinSizes[members[i]->kin = m_families.rootOf(i)];
    }

    /// Numbers the families from `next` on, and returns the size of the largest.
    std::size_t split(std::size_t& next, const std::set<Bytes>& namedCurrent) {
        if (std::ranges::max(m_kinSizes) < m_members.size())
            joinByPattern();
        std::map<std::size_t, std::vector<std::size_t>> families;
        std::vector<std::size_t> strays;
        for (std::size_t i = 0; i < m_members.size(); ++i) {
            m_members[i]->isStray = m_members.size() > 1 &&
                                    ((isAlone(i) && m_members[i]->measure.keys.value < fewestKeys) || isNoVersion(i));
            (m_members[i]->isStray ? strays : families[m_families.rootOf(i)]).push_back(i);
        }
        // The deployed version may have been able to store only a key or two.
        std::erase_if(strays, [&](std::size_t i) {
            m_members[i]->isStray = families.size() != 1 || !m_members[i]->id.isAmong(namedCurrent);
            if (!m_members[i]->isStray)
                families.begin()->second.push_back(i);
            return !m_members[i]->isStray;
        });
        const Bytes name = m_members.front()->id.family.name();
        std::size_t largest = strays.size();
        for (const auto& [root, family] : families) {
            const std::size_t fullest =
                std::ranges::max(family, {}, [this](std::size_t i) { return m_members[i]->measure.keys.value; });
            assign(family, next++, families.size() > 1 ? patternOf(fullest) : name);
            largest = std::max(largest, family.size());
        }
        if (!strays.empty())
            assign(strays, next++, families.empty() ? name : name + Tr::tr(" (strays)").toStdString());
        return largest;
    }

private:
    [[nodiscard]] bool isAlone(std::size_t member) const { return m_kinSizes[m_members[member]->kin] == 1; }

    /// A random id can spell a word too. It then shares names with other ids, and not just bare numbers.
    bool isNoVersion(std::size_t member) {
        return isAWord(m_members[member]->id) && (std::ranges::none_of(patternOf(member), isLetter) ||
                                                  std::ranges::none_of(m_members, [&](const Generation* other) {
                                                      return other->kin == m_members[member]->kin &&
                                                             !isAWord(other->id);
                                                  }));
    }

    const Bytes& patternOf(std::size_t member) {
        return m_patterns[member].empty() ? m_patterns[member] = patternOfNames(*m_members[member])
                                          : m_patterns[member];
    }

    /// Where names never repeat, or too few of them are known.
    void joinByPattern() {
        std::map<Bytes, std::vector<std::size_t>> loners;
        for (std::size_t i = 0; i < m_members.size(); ++i)
            if (isAlone(i) && m_members[i]->measure.keys.value >= fewestKeys)
                loners[patternOf(i)].push_back(i);
        std::map<Bytes, std::set<std::size_t>> kinByPattern;
        for (std::size_t i = 0; i < m_members.size() && !loners.empty(); ++i)
            if (!isAlone(i))
                kinByPattern[patternOf(i)].insert(m_members[i]->kin);
        for (const auto& [pattern, alike] : loners) {
            const std::set<std::size_t>& kin = kinByPattern[pattern];
            for (const std::size_t loner : alike)
                m_families.join(loner, kin.size() == 1 ? *kin.begin() : alike.front());
        }
    }

    void assign(const std::vector<std::size_t>& family, std::size_t number, const Bytes& name) const {
        for (const std::size_t member : family) {
            m_members[member]->family = number;
            m_members[member]->familyName = name;
        }
    }

    std::span<Generation* const> m_members;
    Partition m_families;
    std::vector<std::size_t> m_kinSizes;
    std::vector<Bytes> m_patterns;
};

} // namespace

std::size_t findFamilies(std::vector<Generation>& generations, Evidence& evidence,
                         const std::set<Bytes>& namedCurrent) {
    std::map<Family, std::vector<Generation*>> byName;
    for (Generation& generation : generations)
        byName[generation.id.family].push_back(&generation);
    std::size_t count = 0;
    for (const auto& [family, members] : byName)
        if (Splitter(members, evidence).split(count, namedCurrent) > Scheme::mostVersions && !evidence.catchesIds())
            evidence.doubts.insert(
                {Doubt::Kind::Ids, Tr::tr("the layout finds over 1,000 versions, so it is catching ids")});
    return count;
}

} // namespace tidemark
