#include "core/health/metrics.h"

#include <cmath>

namespace tidemark {
namespace {

class Metrics {
public:
    using Labels = std::vector<std::pair<const char*, QString>>;

    void setServer(const QString& name) { m_server = name; }

    void family(const char* name, const char* help) {
        m_name = QString("tidemark_") + name;
        m_heading = QString("# HELP %1 %2\n# TYPE %1 gauge\n").arg(m_name, help);
    }

    /// What is not known is left out.
    void add(std::optional<double> value, Labels labels = {}) {
        if (!value)
            return;
        labels.emplace(labels.begin(), "server", m_server);
        QStringList pairs;
        for (auto [label, text] : labels)
            pairs << QString("%1=\"%2\"").arg(label, text.replace('\\', R"(\\)").replace('"', R"(\")"));
        // The series of one name must stand together, whatever their servers.
        m_texts.try_emplace(m_name, m_heading).first->second +=
            m_name + '{' + pairs.join(',') + "} " + QString::number(*value, 'g', 15) + '\n';
    }

    [[nodiscard]] QString text() const {
        QString all;
        for (const auto& [name, series] : m_texts)
            all += series;
        return all;
    }

private:
    QString m_name;
    QString m_heading;
    QString m_server;
    std::map<QString, QString> m_texts;
};

std::optional<double> valueOf(const std::optional<Figure>& figure) {
    return figure ? std::optional(std::round(figure->value)) : std::nullopt;
}

void addPicture(Metrics& metrics, const Picture& picture, const std::vector<Finding>& findings,
                const std::optional<Forecast>& forecast) {
    const auto byNode = [&](const char* name, const char* help, const auto& value) {
        metrics.family(name, help);
        for (const NodeLoad& node : picture.memory.nodes)
            metrics.add(std::invoke(value, node), {{"node", node.address}});
    };
    // Each label is a time series to the monitoring system, so there is a limit.
    constexpr std::size_t mostGenerations = 1000;
    std::vector<const Generation*> largest;
    std::ranges::transform(picture.generations, std::back_inserter(largest), [](const Generation& g) { return &g; });
    std::ranges::stable_sort(largest, std::greater(), &Generation::footprint);
    largest.resize(std::min(largest.size(), mostGenerations));
    std::ranges::sort(largest);
    const auto byGeneration = [&](const char* name, const char* help, const auto& value) {
        metrics.family(name, help);
        for (const Generation* generation : largest)
            metrics.add(value(*generation), {{"version", printable(generation->id.version)},
                                             {"state", stateId(generation->verdict.state)},
                                             {"family", printable(generation->familyName)},
                                             {"layout", printable(generation->id.family.layout)},
                                             {"database", QString::number(generation->id.family.database)}});
    };
    const auto single = [&](const char* name, const char* help, std::optional<double> value) {
        metrics.family(name, help);
        metrics.add(value);
    };
    single("complete", "1 if every node was measured.", picture.server.gap ? 0 : 1);
    byNode("memory_used_bytes", "Memory that counts against the limit.", &NodeLoad::used);
    byNode("memory_limit_bytes", "The limit measured against.", &NodeLoad::limit);
    single("red_line_ratio", "The red line, as a share of the limit.", picture.memory.redLine);
    byGeneration("generation_keys", "Keys in a generation.",
                 [](const Generation& g) { return valueOf(g.measure.keys); });
    byGeneration("generation_bytes", "A generation's sum of MEMORY USAGE.",
                 [](const Generation& g) { return valueOf(g.measure.bytes); });
    byGeneration("generation_margin_bytes", "The 95% margin of that sum.",
                 [](const Generation& g) { return g.measure.bytes ? g.measure.bytes->margin : std::nullopt; });
    byGeneration("generation_idle_seconds", "Time since the latest use seen.",
                 [](const Generation& g) { return g.verdict.idle; });
    single("generations", "How many there are, of which the 1,000 largest have series.",
           static_cast<double>(picture.generations.size()));
    single("dead_bytes", "What a purge of all dead generations would free.", picture.plan.bytes());
    metrics.family("database_bytes", "A database's sum of MEMORY USAGE.");
    for (const DatabaseLoad& database : picture.databases)
        metrics.add(valueOf(database.bytes), {{"database", QString::number(database.number)}});
    single("kept_bytes", "Memory of keys that match a keep rule.", valueOf(picture.kept.bytes));
    single("other_bytes", "Memory of keys outside the layout.", valueOf(picture.other.bytes));
    single("overhead_bytes", "Used memory that no key accounts for.", picture.overhead);
    single("next_deploy_bytes", "What the next deploy needs on one node.",
           forecast ? std::optional(std::round(forecast->needed)) : std::nullopt);
    metrics.family("finding", "1 for each present finding.");
    for (const Finding& finding : findings)
        metrics.add(1, {{"id", finding.id}, {"severity", severityId(finding.severity)}});
}

} // namespace

QString metricsOf(const std::vector<ServerState>& servers) {
    Metrics metrics;
    for (const ServerState& server : servers) {
        metrics.setServer(server.name);
        metrics.family("up", "1 if the server answers.");
        metrics.add(server.picture ? 1 : 0);
        metrics.family("last_contact_timestamp_seconds", "When it last did.");
        metrics.add(server.seenAt > 0 ? std::optional(std::round(server.seenAt)) : std::nullopt);
        if (server.picture)
            addPicture(metrics, *server.picture, server.findings, server.forecast);
    }
    return metrics.text();
}

} // namespace tidemark
