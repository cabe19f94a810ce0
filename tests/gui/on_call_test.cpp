#include "core/base/wait.h"
#include "tests/gui/desk.h"
#include "tests/support/cli.h"

#include <QClipboard>
#include <QFileDialog>
#include <QTextDocument>

using namespace tidemark;

namespace {

QString eventsIn(Desk& desk) {
    QStringList labels;
    for (const Event& event : desk.find<MemoryChart>()->stack().events)
        labels << event.label();
    return labels.join(", ");
}

} // namespace

class OnCallTest : public QObject {
    Q_OBJECT

private slots:
    void reopeningShowsEarlierDeploysAndPurges() {
        TestServer server({"maxmemory 32mb"});
        server.fill({.prefix = "frag:v1:NAME", .count = 2000, .idle = 600, .valueBytes = 5000, .ttl = 600});
        server.fill({.prefix = "PREFIX:"});
        Desk desk;
        desk.connectTo(server.target());
        server.fill({.prefix = "frag:v2:NAME", .count = 1000, .valueBytes = 5000, .ttl = 600});
        QTRY_CONTAINS(desk.text("deployWatch"), QRegularExpression("v2 is (4[89]|5[012])% warm"));
        server.run({"CONFIG", "SET", "maxmemory", "48mb"});
        QTRY_COMPARE_WITH_TIMEOUT(eventsIn(desk), "deploy v2, limit 48 MB", patienceMillis);
        QCOMPARE(purge(server.address())["removed_keys"], 2000);
        QTRY_COMPARE_WITH_TIMEOUT(eventsIn(desk), "deploy v2, limit 48 MB, purge", patienceMillis);

        desk.controller.leave();
        advanceClock(11);
        desk.connectTo(server.target());
        QTRY_COMPARE_WITH_TIMEOUT(eventsIn(desk), "deploy v2, limit 48 MB, purge", patienceMillis);
        const Stack stack = desk.find<MemoryChart>()->stack();
        QCOMPARE(std::ranges::count(std::span(stack.points).subspan(1), true, &Timeline::Point::afterGap), 1);
        QCOMPARE(stack.layers.at(1).look.name, "v1");
        QVERIFY(stack.layers.at(1).bytes.front() > 9e6);
        desk.snap("reopened");
        desk.controller.leave();
        QVERIFY(!desk.everything().contains("NAME") && !desk.everything().contains("PREFIX"));
    }

    void aDamagedHistoryDoesNotStopTheLiveView() {
        TestServer server;
        server.fillUsual();
        Desk desk;
        writeFile(historyPath(server.target()), "somebody's notes, and no database");
        desk.connectTo(server.target());
        QTRY_CONTAINS(desk.controller.dashboard()->notice, "left as it is");
        desk.click("purge");
        QTRY_CONTAINS(desk.verdict(), "Removed 500 keys");
        desk.controller.leave();
        QCOMPARE(readFile(historyPath(server.target())), "somebody's notes, and no database");
    }

    void pagesAlertsAndHandOver() {
        TestServer server({"maxmemory 24mb"});
        server.fill({.prefix = "frag:<b>*v1*|:0:", .count = 1500, .idle = 3600, .valueBytes = 5000, .ttl = 500'000});
        for (const auto& [count, ttl] : {std::pair{200, 50}, {300, 3000}, {250, 80'000}, {250, 0}})
            server.fill(
                {.prefix = "frag:v2:" + std::to_string(ttl) + ':', .count = count, .valueBytes = 5000, .ttl = ttl});
        const Traffic traffic(server.target(), "frag:v2:0:", 300);
        Desk desk;

        desk.connectTo(server.target(), [](Rules& rules) {
            rules.scheme.layouts = {Layout::parse("frag:{version:any}:{key}").value()};
        });
        QStringList alerts;
        connect(desk.controller.session(), &Session::happened, &desk.window, [&](const Happening& happening) {
            if (happening.startsAlarm())
                alerts << happening.id();
        });
        QVERIFY(!desk.controller.dashboard()->picture()->memory.overRedLine());
        server.fill({.prefix = "blob:", .count = 1200, .valueBytes = 5000});
        QTRY_COMPARE_WITH_TIMEOUT(alerts.size(), 1, patienceMillis);

        desk.openTab("TTL and eviction");
        QCONTAINS(desk.text("policy"), "noeviction refuses writes");
        QTRY_VERIFY_WITH_TIMEOUT(
            desk.find<RateChart>()->accessibleDescription().contains(QRegularExpression("hits [1-9].*misses [1-9]")),
            patienceMillis);
        QCONTAINS(desk.find<TtlHistograms>()->accessibleDescription(),
                  "no TTL; the rest go in 22 h. <b>*v1*|: gone in about 6 days");
        desk.snap("eviction");
        desk.openTab("Findings");
        desk.click("Copy the fix");
        QCONTAINS(QApplication::clipboard()->text(),
                  "tidemark-cli purge '" + server.target().url() + "' --layout 'frag:{version:any}:{key}'\n#");
        desk.snap("findings");

        desk.choose("Copy a summary as Markdown");
        QTextDocument rendered;
        rendered.setMarkdown(QApplication::clipboard()->text());
        QCONTAINS(rendered.toPlainText(), "<b>*v1*|");
        QCONTAINS(rendered.toPlainText(), "over the red line");
        desk.choose("Save the chart…");
        desk.find<QLineEdit>("fileNameEdit")->setText(desk.path() + "/chart");
        static_cast<QDialog*>(desk.find<QFileDialog>())->accept();
        QTRY_COMPARE(QImage(desk.path() + "/chart.png").size(), desk.find<MemoryChart>()->parentWidget()->size());
        QCOMPARE(alerts.size(), 1);
    }
};

QTEST_MAIN(OnCallTest)
#include "on_call_test.moc"
