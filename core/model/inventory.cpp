#include "core/model/inventory.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/varying_words.h"

#include <algorithm>
#include <map>

namespace tidemark {
namespace {

using Loads = std::vector<const PatternLoad*>;

std::vector<PatternTree> branchesOf(const Loads& loads, std::size_t shared);

// NOLINTNEXTLINE(misc-no-recursion): once for each word of a pattern, whose length is bounded
PatternTree treeOver(const Loads& loads, std::size_t shared) {
    if (loads.size() == 1)
        return {*loads.front()};
    PatternTree tree{{.bytes = Figure(), .withoutTtl = Figure()}, branchesOf(loads, shared)};
    if (tree.branches.size() == 1)
        return std::move(tree.branches.front());
    for (const PatternLoad* load : loads)
        tree.load += *load;
    tree.load.database = loads.front()->database;
    tree.load.pattern = loads.front()->pattern.substr(0, shared) + '*';
    return tree;
}

// NOLINTNEXTLINE(misc-no-recursion): as above
std::vector<PatternTree> branchesOf(const Loads& loads, std::size_t shared) {
    std::map<std::pair<int, BytesView>, Loads> byNextWord;
    for (const PatternLoad* load : loads)
        byNextWord[{load->database, BytesView(load->pattern).substr(0, nextWordOf(load->pattern, shared))}].push_back(
            load);
    std::vector<PatternTree> branches;
    branches.reserve(byNextWord.size());
    for (const auto& [start, alike] : byNextWord)
        branches.push_back(treeOver(alike, start.second.size()));
    std::ranges::stable_sort(branches, std::greater(), [](const PatternTree& branch) {
        return std::pair(branch.load.byteCount(), branch.load.keys.value);
    });
    return branches;
}

} // namespace

Age Idle::age() const {
    constexpr std::array bounds{3600, 86400, 7 * 86400, 30 * 86400};
    const auto known = static_cast<Age>(std::ranges::upper_bound(bounds, seconds) - bounds.begin());
    return atLeast && known < Age::Month ? Age::BeforeRestart : known;
}

QString Idle::text() const {
    return atLeast ? Tr::tr("at least %1 ago").arg(durationText(seconds)) : agoText(seconds);
}

QString ageText(Age age) {
    return std::array{Tr::tr("this hour"),   Tr::tr("today"),      Tr::tr("this week"),
                      Tr::tr("this month"),  Tr::tr("longer ago"), Tr::tr("before the restart"),
                      Tr::tr("not recorded")}
        .at(static_cast<std::size_t>(age));
}

PatternLoad& PatternLoad::operator+=(const PatternLoad& other) {
    versionedShare = (versionedShare * keys.value + other.versionedShare * other.keys.value) /
                     std::max(1.0, keys.value + other.keys.value);
    keys += other.keys;
    for (const auto figure : {&PatternLoad::bytes, &PatternLoad::withoutTtl})
        this->*figure =
            this->*figure && other.*figure ? std::optional(*(this->*figure) += *(other.*figure)) : std::nullopt;
    std::ranges::transform(byAge, other.byAge, byAge.begin(), std::plus());
    idle = idle && other.idle ? std::min(idle, other.idle) : std::max(idle, other.idle);
    types.insert(other.types.begin(), other.types.end());
    largestKey = std::max(largestKey, other.largestKey);
    return *this;
}

double PatternLoad::longUnusedBytes() const {
    return byAge[static_cast<std::size_t>(Age::Month)] + byAge[static_cast<std::size_t>(Age::Longer)];
}

QString PatternLoad::typeText() const {
    if (types.size() != 1)
        return types.empty() ? "–" : Tr::tr("mixed");
    return printable(*types.begin());
}

QString PatternLoad::withoutTtlText() const {
    return withoutTtl ? percentText(shareWithoutTtl()) : "–";
}

bool isHuge(double bytes, double usedMemory) {
    constexpr double least = 5 << 20;
    return bytes >= std::max(least, usedMemory / 10);
}

PatternLoad Inventory::total() const {
    PatternLoad all{.bytes = Figure(), .withoutTtl = Figure()};
    for (const PatternLoad& load : patterns)
        all += load;
    return all;
}

bool Inventory::spansDatabases() const {
    return std::ranges::any_of(patterns,
                               [this](const PatternLoad& load) { return load.database != patterns.front().database; });
}

PatternTree treeOf(const Inventory& inventory) {
    Loads loads;
    std::ranges::transform(inventory.patterns, std::back_inserter(loads),
                           [](const PatternLoad& load) { return &load; });
    return {inventory.total(), branchesOf(loads, 0)};
}

} // namespace tidemark
