#include "app/cli/commands.h"
#include "app/cli/json.h"
#include "core/base/tr.h"
#include "core/health/findings.h"

namespace tidemark {
namespace {

/// In a cluster the red line is each node's own, so the sum has no threshold.
QString performanceData(const Picture& picture) {
    const Memory& memory = picture.memory;
    const auto limit = static_cast<double>(memory.limit.value_or(0));
    const auto number = [](bool known, double value) { return known ? QString::number(value, 'f', 0) : QString(); };
    return QString("used=%1B;;%2;0;%3 dead=%4B")
        .arg(QString::number(memory.used.value_or(0)),
             number(limit > 0 && !memory.evicts && memory.nodes.size() == 1, limit * memory.redLine),
             number(limit > 0, limit), number(true, picture.plan.bytes().value_or(0)));
}

} // namespace

int runCheck(Console& console, const Subject& subject) {
    constexpr double rateSeconds = 1;
    Server server(subject.target, console.stop());
    const Picture picture = subject.wholeServer(console, server, Effort::Full, rateSeconds);
    const auto findings = subject.findings(console, server, picture,
                                           forecastDeploy(picture, subject.past(console, picture.rules.scheme)));
    const Finding headline = headlineOf(picture, findings);

    int status = std::max(0, static_cast<int>(headline.severity) - static_cast<int>(Severity::Info));
    const bool knownToBeCritical = std::ranges::any_of(findings, [](const Finding& finding) {
        return finding.severity == Severity::Critical && BytesView(finding.id) != "incomplete";
    });
    if ((picture.server.gap || picture.server.info.denied) && !knownToBeCritical)
        status = exitUnknown;
    const char* word = std::array{"OK", "WARNING", "CRITICAL", "UNKNOWN"}.at(status);
    if (console.wantsJson()) {
        console.print(QJsonObject{{"complete", !picture.server.gap},
                                  {"status", QString(word).toLower()},
                                  {"findings", arrayOf(findings, findingJson)}});
        return status;
    }

    QStringList lines{QString("TIDEMARK %1: %2").arg(word, headline.message())};
    for (const Finding& finding : findings)
        if (BytesView(finding.id) != headline.id)
            lines << QString("%1 %2: %3").arg(severityId(finding.severity), finding.id, finding.message());
    // In a plugin's output, a bar starts the performance data.
    lines.replaceInStrings("|", "\\x7c");
    if (picture.memory.used)
        lines.front() += " | " + performanceData(picture);
    console.print(lines.join('\n'));
    return status;
}

} // namespace tidemark
