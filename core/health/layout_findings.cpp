#include "core/health/layout_findings.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/near_miss.h"

#include <algorithm>

namespace tidemark {
namespace {

/// With a layout that was asked for and finds nothing, a calm result would mean nothing.
Severity layoutMissSeverity(const Picture& picture) {
    return picture.rules.accepted ? Severity::Warning : Severity::Info;
}

} // namespace

std::optional<Finding> noKeys(const Picture& picture) {
    if (!picture.databases.empty())
        return std::nullopt;
    Finding finding{.id = "empty_database",
                    .severity = layoutMissSeverity(picture),
                    .title = Tr::tr("Database %1 is empty.").arg(picture.keyspace.database),
                    .detail = Tr::tr("Generations appear as soon as your application writes keys.")};
    const auto& databases = picture.server.info.databases;
    const auto fullest = std::ranges::max_element(databases, {}, [](const auto& entry) { return entry.second.keys; });
    if (fullest != databases.end() && fullest->first != picture.keyspace.database)
        finding.detail = Tr::tr("Database %1 has %2: choose it in the address, as in redis://host:6379/%1.")
                             .arg(QString::number(fullest->first), keysText(static_cast<double>(fullest->second.keys)));
    return finding;
}

std::optional<Finding> layoutMisses(const Picture& picture) {
    const bool none = picture.generations.empty() && !picture.databases.empty();
    if (picture.other.keys.value == 0 && !none)
        return std::nullopt;
    if (const auto miss = findNearMiss(picture.rules.scheme, *picture.keyspace.sample))
        return Finding{.id = "version_shape",
                       .severity = none ? layoutMissSeverity(picture) : Severity::Info,
                       .title = Tr::tr("Many keys fit the layout, except that %1 does not look like a version.")
                                    .arg(printable(miss->example)),
                       .detail = Tr::tr("If it is one, use the layout %1.").arg(printable(miss->layout.text())),
                       .remedy = Remedy::EditLayout};
    if (!none)
        return std::nullopt;
    if (!picture.rules.accepted)
        return Finding{.id = "no_generations",
                       .title = Tr::tr("No part of these keys looks like a version."),
                       .detail =
                           Tr::tr("So there are no generations to purge. The keyspace shows where the memory is "
                                  "(tidemark-cli keys). If a deploy does change the keys' names, give the layout."),
                       .remedy = Remedy::OpenKeyspace};
    return Finding{.id = "no_generations",
                   .severity = layoutMissSeverity(picture),
                   .title = Tr::tr("No generation matches the layout %1.").arg(picture.rules.scheme.layoutsText()),
                   .detail = Tr::tr("Memory is shown by prefix. Say where the version sits in your keys to see "
                                    "generations; tidemark-cli layouts looks for it."),
                   .remedy = Remedy::EditLayout};
}

std::optional<Finding> layoutProposed(const Picture& picture) {
    if (!picture.restsOnProposals())
        return std::nullopt;
    std::set<Bytes> layouts;
    for (const FamilyLoad& load : picture.families)
        if (const Family& family = picture.generations[load.first].id.family;
            !picture.of(family.database).rules.accepted)
            layouts.insert(family.layout);
    return Finding{.id = "layout_proposed",
                   .title = (layouts.size() == 1 ? Tr::tr("The layout %1 is a proposal.")
                                                 : Tr::tr("The layouts %1 are proposals."))
                                .arg(printableList({layouts.begin(), layouts.end()}, 3)),
                   .detail = Tr::tr("Nothing is deleted until you accept a layout, or give it with --layout."),
                   .remedy = Remedy::ReviewLayouts,
                   .cause = picture.plan.hold == Plan::Hold::Acceptance &&
                                    !(picture.plan.doomed.empty() && picture.plan.heldBack.empty())
                                ? Finding::Cause::Room
                                : Finding::Cause::Own};
}

} // namespace tidemark
