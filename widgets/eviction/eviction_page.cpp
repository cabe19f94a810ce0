#include "widgets/eviction/eviction_page.h"

#include "core/health/policy_findings.h"

#include <QScrollArea>

namespace tidemark {

EvictionPage::EvictionPage() {
    m_policy->setObjectName("policy");
    m_policy->setFont(scaledFont(1.05, QFont::Medium));
    QBoxLayout* top = row(12, {16, 10, 10, 10});
    top->addWidget(m_policy, 1);
    top->addWidget(m_range);
    const auto card = [](const QString& title, QWidget* content) {
        QBoxLayout* inside = column(4, {15, 10, 10, 6});
        inside->addWidget(heading(title));
        inside->addWidget(content, 1);
        return frame("card", inside);
    };
    QBoxLayout* charts = row(10);
    charts->addWidget(card(tr("Reads"), m_reads), 1);
    charts->addWidget(card(tr("Expired, evicted and refused"), m_losses), 1);
    QBoxLayout* layout = column(10, {14, 10, 14, 0});
    layout->addWidget(frame("card", top));
    layout->addLayout(charts, 1);
    layout->addWidget(
        card(tr("Time left, from a sample of each generation"), scrolling(m_ttls, m_ttls->accessibleName())), 1);
    setLayout(layout);
    connect(m_range, &RangePicker::changed, this, &EvictionPage::rangeChanged);
}

void EvictionPage::display(const Dashboard& dashboard) {
    m_policy->setText(policyText(dashboard.picture()->server.info));
    std::vector<Timeline::Point> points =
        dashboard.timeline.points(dashboard.snapshot.unixTime - m_range->seconds(), 200);
    // The first poll of a connection has no rates yet.
    for (std::size_t i = 0; i + 1 < points.size(); ++i)
        if (!points[i].rates.hits && !points[i + 1].afterGap)
            points[i].rates = points[i + 1].rates;
    const std::vector<Event>& events = dashboard.timeline.events();
    m_reads->display(points, events);
    m_losses->display(std::move(points), events);
    m_ttls->display(dashboard.snapshot.picture);
}

} // namespace tidemark
