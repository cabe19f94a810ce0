#include "core/health/fixes.h"

#include "core/text/tr.h"

namespace tidemark {
namespace {

QString shellWord(BytesView text) {
    return '\'' + printable(text).replace('\'', R"('\'')") + '\'';
}

} // namespace

QString fixFor(const Finding& finding, const Picture& picture) {
    QString target = shellWord(picture.seen.targetText.toStdString());
    if (!picture.seen.sshHost.isEmpty())
        target += " --ssh " + shellWord(picture.seen.sshHost.toStdString());
    QString layouts;
    for (const Layout& layout : picture.rules.scheme.layouts)
        layouts += " --layout " + shellWord(layout.text());
    QString purge = "tidemark-cli purge " + target + layouts;
    QString raise = "tidemark-cli size " + target + layouts + " --apply";
    // The alternatives are comments, so that pasting all of it does one thing.
    const bool aboutRoom = QStringList{"writes_refused", "over_red_line", "deploy_wont_fit"}.contains(finding.id);
    if (aboutRoom && finding.severity > Severity::Info)
        return (finding.remedy == Remedy::Purge
                    ? purge + '\n' + Tr::tr("# Or raise the limit: %1").arg(raise)
                    : raise + '\n' + Tr::tr("# Or purge, once a generation is dead: %1").arg(purge)) +
               '\n' + Tr::tr("# Or, if the server holds only cache, send it: CONFIG SET maxmemory-policy allkeys-lfu");
    switch (finding.remedy) {
    case Remedy::Purge:
        return purge;
    case Remedy::ChooseDeployed:
        return purge + " --all-but VERSION";
    case Remedy::IgnoreReplicas:
        return purge + " --ignore-replicas";
    case Remedy::OpenSizing:
    case Remedy::TypeLimit:
        return raise;
    case Remedy::EditLayout:
        return "tidemark-cli layouts " + target;
    default:
        return {};
    }
}

} // namespace tidemark
