#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "app/cli/table.h"
#include "core/base/tr.h"
#include "core/discovery/discovery.h"
#include "core/health/findings.h"
#include "core/model/wording.h"

#include <ranges>

namespace tidemark {
namespace {

QJsonObject proposalJson(const Proposal& proposal) {
    const Preview::Catch total = proposal.preview.total();
    const auto text = [](const Bytes& bytes) { return printable(bytes); };
    return {{"layout", printable(proposal.layout.text())},
            {"database", proposal.database},
            {"evidence", proposal.evidence},
            {"versions", arrayOf(proposal.preview.versionNames(), text)},
            {"example_keys", arrayOf(total.examples, text)},
            {"estimated_keys", whole(total.keys)},
            {"estimated_bytes", total.bytes > 0 ? whole(total.bytes) : QJsonValue()}};
}

QString proposalText(const Proposal& proposal, bool namesDatabase) {
    constexpr std::size_t mostVersions = 8;
    const Preview& preview = proposal.preview;
    QList<QStringList> rows;
    for (const Preview::Catch& version : preview.versions | std::views::take(mostVersions))
        rows.push_back({"  " + printable(version.version), catchText(version, preview.exact),
                        printable(version.examples.front())});
    if (preview.versions.size() > mostVersions)
        rows.push_back({Tr::tr("  and %1 more").arg(preview.versions.size() - mostVersions)});
    if (preview.kept.keys > 0)
        rows.push_back(
            {Tr::tr("  (kept)"), catchText(preview.kept, preview.exact), printable(preview.kept.examples.front())});
    return printable(proposal.layout.text()) +
           (namesDatabase ? Tr::tr("  (database %1)").arg(proposal.database) : QString()) + "\n  " + proposal.evidence +
           '\n' + tableText(rows, u"lll");
}

} // namespace

int runLayouts(Console& console, const Subject& subject) {
    Server server(subject.target, console.stop());
    const Picture picture = subject.wholeServer(console, server, Effort::Layouts);
    std::vector<Proposal> proposals;
    for (const Picture* there : picture.parts())
        for (Proposal& proposal : discoverLayouts(*there->keyspace.sample))
            proposals.emplace_back(std::move(proposal)).database = there->keyspace.database;
    std::ranges::stable_partition(
        proposals, [&](const Proposal& proposal) { return proposal.database == subject.target.database; });
    for (const Finding& finding : findingsOf(picture, std::nullopt))
        if (BytesView(finding.id) == "empty_database")
            console.tell(finding.message());
    if (console.wantsJson()) {
        console.print(QJsonObject{{"layouts", arrayOf(proposals, proposalJson)}});
        return exitDone;
    }
    QStringList parts;
    for (const Proposal& proposal : proposals)
        parts << proposalText(proposal, picture.home != nullptr);
    parts << (proposals.empty()
                  ? Tr::tr("No part of these keys looks like a version. If a deploy does change one, see "
                           "Layouts in the manual.")
                  : Tr::tr("Check that these values change with a deploy, and are not tenants or ids. Then "
                           "give a layout to status or purge with --layout, and its database in the address."));
    console.print(parts.join("\n\n"));
    return exitDone;
}

} // namespace tidemark
