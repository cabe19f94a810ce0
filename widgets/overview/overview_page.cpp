#include "widgets/overview/overview_page.h"

#include "core/base/format.h"

namespace tidemark {
namespace {

/// Those whose keys no layout in force catches. Beside generations, one that has a single version is not worth room.
std::vector<Proposal> openProposals(const Dashboard& dashboard) {
    std::vector<Proposal> open;
    const Picture* picture = dashboard.picture();
    if (picture == nullptr)
        return open;
    std::ranges::copy_if(dashboard.proposals, std::back_inserter(open), [&](const Proposal& proposal) {
        const Picture& there = picture->of(proposal.database);
        return there.keyspace.database == proposal.database && !there.rules.declined.contains(proposal.layout.text()) &&
               (picture->generations.empty() || proposal.preview.versions.size() > 1) &&
               std::ranges::any_of(proposal.preview.total().examples, [&](const Bytes& key) {
                   return there.rules.scheme.place(key).kind == KeyKind::Other;
               });
    });
    return open;
}

} // namespace

OverviewPage::OverviewPage(Requests& requests)
    : m_banner(new Banner(requests, Banner::Subject::Server)), m_tiles(new Tiles(requests)),
      m_proposals(new ProposalList(requests)), m_table(new GenerationTable(requests)) {
    QBoxLayout* middle = row(10);
    middle->addWidget(makeChartCard(), 1);
    middle->addWidget(m_proposals);
    QBoxLayout* table = column(0, {5, 3, 5, 3});
    table->addWidget(m_table);
    QBoxLayout* figures = column(10);
    figures->addWidget(m_tiles);
    figures->addLayout(middle, 1);
    figures->addWidget(frame("card", table));
    // The veil lies over the figures, and dims them while they are stale.
    m_veil->setAttribute(Qt::WA_TransparentForMouseEvents);
    auto* veiled = new QGridLayout;
    veiled->addWidget(frame("", figures), 0, 0);
    veiled->addWidget(m_veil, 0, 0);

    QBoxLayout* layout = column(10, {14, 10, 14, 0});
    layout->addWidget(m_banner);
    layout->addLayout(veiled, 1);
    setLayout(layout);
    m_veil->raise();
    connect(m_table->model(), &QAbstractItemModel::rowsInserted, this, &OverviewPage::fitTable);
    connect(m_table->model(), &QAbstractItemModel::rowsRemoved, this, &OverviewPage::fitTable);
}

QWidget* OverviewPage::makeChartCard() {
    QBoxLayout* header = row(2, {8, 0, 0, 0});
    header->addWidget(m_chartTitle);
    header->addSpacing(10);
    header->addWidget(m_chartNote, 1);
    header->addWidget(m_range);
    connect(m_range, &RangePicker::changed, this, &OverviewPage::displayChart);
    m_chartNote->setObjectName("chartNote");
    m_deploy->setObjectName("deployWatch");
    m_deploy->setContentsMargins(8, 1, 0, 3);
    QBoxLayout* layout = column(0, {7, 8, 10, 4});
    layout->addLayout(header);
    layout->addWidget(m_deploy);
    layout->addWidget(m_chart, 1);
    return frame("card", layout);
}

void OverviewPage::display(const Dashboard& dashboard) {

    m_dashboard = &dashboard;
    m_banner->display(dashboard);
    m_tiles->display(dashboard);
    const auto& deploy = dashboard.deploy;
    say(m_deploy, deploy ? tr("Deploy watch: %1").arg(deploy->text()) : QString(),
        deploy && deploy->secondsToRefusal ? "critical" : "info");
    displayChart();
    m_proposals->display(openProposals(dashboard), dashboard.database);
    m_veil->setVisible(dashboard.stale);
}

void OverviewPage::displayChart() {
    const Picture* picture = m_dashboard->picture();
    const bool byPrefix = picture != nullptr && picture->generations.empty() && !picture->prefixes.empty();
    m_chartTitle->setText(byPrefix ? tr("Memory by prefix") : tr("Memory by generation"));
    m_chartNote->clear();
    if (picture == nullptr) {
        m_chart->display({}, {}, tr("Waiting for the server…"));
        m_table->display(*m_dashboard, m_chart->stack());
        return;
    }
    const Snapshot& snapshot = m_dashboard->snapshot;
    const Timeline& timeline = m_dashboard->timeline;
    m_chart->display(stackOf(timeline, *picture,
                             m_range->seconds() > 0 ? snapshot.unixTime - m_range->seconds()
                                                    : timeline.storyStart(snapshot.unixTime)),
                     picture->memory);
    m_table->display(*m_dashboard, m_chart->stack());
    if (snapshot.walkProgress)
        m_chartNote->setText(tr("first estimate; counting every key, %1").arg(percentText(*snapshot.walkProgress)));
    else if (std::ranges::any_of(m_chart->stack().points, &Timeline::Point::isReconstructed))
        m_chartNote->setText(tr("the past is reconstructed, and shows only keys that still exist"));
    else if (picture->memory.nodes.size() > 1)
        m_chartNote->setText(tr("summed over %1 primaries; each has its own limit").arg(picture->memory.nodes.size()));
    else if (!picture->memory.limit)
        m_chartNote->setText(tr("no limit, so no red line"));
}

QPixmap OverviewPage::chartPicture() {
    setFocus(); // or it could pass to the chart, which would show its read-out
    m_range->hide();
    m_chartNote->setText(m_dashboard->name + " · " + timeText(m_dashboard->snapshot.unixTime, "d MMM yyyy HH:mm:ss t"));
    m_chart->parentWidget()->layout()->activate();
    const QPixmap picture = m_chart->parentWidget()->grab();
    m_range->show();
    displayChart();
    return picture;
}

void OverviewPage::fitTable() {
    constexpr int fixedParts = 190;
    m_table->setFixedHeight(m_table->heightWithin((height() - fixedParts) * 45 / 100));
}

void OverviewPage::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    fitTable();
}

} // namespace tidemark
