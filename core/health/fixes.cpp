#include "core/health/fixes.h"

#include "core/base/tr.h"

#include <cmath>

namespace tidemark {
namespace {

/// The shell gives back these very bytes, and nothing in it can act on a terminal.
QString shellWord(BytesView text) {
    const QByteArray bytes = QByteArrayView(text).toByteArray();
    if (const Bytes rest = QByteArray(bytes).replace('\\', "").replace('"', "").toStdString();
        printable(rest).toStdString() != rest)
        return "$'" + bytes.toPercentEncoding().replace('%', "\\x") + '\'';
    return '\'' + QString::fromUtf8(bytes).replace('\'', R"('\'')") + '\'';
}

/// Nothing if the value is empty.
QString option(const char* name, BytesView value) {
    return value.empty() ? QString() : QString(" %1 %2").arg(name, shellWord(value));
}

QString targetWords(const Target& target) {
    if (!target.name.isEmpty())
        return shellWord(target.name.toStdString());
    QString url = target.url();
    const auto encoded = [](const Bytes& user) { return QString(QByteArray::fromStdString(user).toPercentEncoding()); };
    if (!target.user.empty())
        url.insert(url.indexOf("//") + 2, encoded(target.user) + ":@");
    if (!target.sentinelUser.empty() && !target.sentinels.empty())
        url += "?sentinel_user=" + encoded(target.sentinelUser);
    QString words = shellWord(url.toStdString());
    for (const auto& [name, value] : {std::pair{"--ssh", target.sshHost},
                                      {"--cacert", target.tls.caFile},
                                      {"--cert", target.tls.certificateFile},
                                      {"--key", target.tls.keyFile},
                                      {"--fingerprint", target.tls.fingerprint}})
        words += option(name, value.toStdString());
    return words;
}

/// Rules that were given as options are saved nowhere, and a purge without them would delete what they keep.
QString ruleWords(const Rules& rules) {
    QString words;
    for (const Layout& layout : rules.scheme.layouts)
        words += option("--layout", layout.text());
    for (const Bytes& glob : rules.scheme.keepGlobs)
        words += option("--keep", glob);
    for (const auto& [name, versions] : {std::pair{"--current", &rules.current}, {"--pin", &rules.pinned}})
        for (const Bytes& version : *versions)
            words += option(name, version);
    words += option("--current-key", rules.scheme.pointerKey());
    if (rules.keepPrevious > 0)
        words += QString(" --keep-previous %1").arg(rules.keepPrevious);
    if (rules.quietSeconds != Rules().quietSeconds)
        words += QString(" --quiet-for %1s").arg(std::ceil(rules.quietSeconds), 0, 'f', 0);
    if (!rules.scheme.keepWords)
        words += " --no-keep-words";
    return rules.ignoreReplicas ? words + " --ignore-replicas" : words;
}

} // namespace

QString fixFor(const Finding& finding, const Picture& picture) {
    const QString target = targetWords(picture.server.target);
    QString purge = "tidemark-cli purge " + target + ruleWords(picture.rules);
    QString allBut = purge + " --all-but VERSION";
    QString raise = "tidemark-cli size " + target + ruleWords(picture.rules) + " --apply";
    if (picture.server.info.isReplica && finding.remedy != Remedy::EditLayout) // the cure is on its primary
        return {};
    // The alternatives are comments, so that pasting all of it does one thing.
    const bool aboutRoom = QStringList{"writes_refused", "over_red_line", "deploy_wont_fit"}.contains(finding.id);
    if (aboutRoom && finding.severity > Severity::Info) {
        if (finding.remedy == Remedy::Purge)
            return QStringList{purge, Tr::tr("# Or raise the limit: %1").arg(raise)}.join('\n');
        const QString remove = finding.remedy == Remedy::ChooseDeployed
                                   ? Tr::tr("# Or keep only the deployed version: %1").arg(allBut)
                                   : Tr::tr("# Or purge, once a generation is dead: %1").arg(purge);
        return QStringList{raise, remove}.join('\n');
    }
    switch (finding.remedy) {
    case Remedy::Purge:
        return purge;
    case Remedy::ChooseDeployed:
        return allBut;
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
