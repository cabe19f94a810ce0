#pragma once

#include "widgets/banner.h"
#include "widgets/overview/generation_table.h"
#include "widgets/overview/memory_chart.h"
#include "widgets/overview/proposal_list.h"
#include "widgets/overview/tiles.h"
#include "widgets/parts/range_picker.h"

namespace tidemark {

/// The banner, the tiles, the chart and the generation table.
class OverviewPage : public QWidget {
    Q_OBJECT

public:
    explicit OverviewPage(Requests& requests);

    /// Refers to the dashboard until the next call.
    void display(const Dashboard& dashboard);
    /// For progress, which changes far more often than the figures.
    void displayBanner(const Dashboard& dashboard) { m_banner->display(dashboard); }

    /// The chart under a heading that says which server it shows, and when.
    [[nodiscard]] QPixmap chartPicture();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QWidget* makeChartCard();
    void displayChart();
    void fitTable();

    Banner* m_banner;
    QFrame* m_veil = frame("veil", row());
    Tiles* m_tiles;
    QLabel* m_chartTitle = heading({});
    ElidedLabel* m_chartNote = new ElidedLabel("muted", scaledFont(0.92));
    RangePicker* m_range = new RangePicker("memoryRange", true);
    ElidedLabel* m_deploy = new ElidedLabel("info", scaledFont(0.95, QFont::Medium));
    MemoryChart* m_chart = new MemoryChart;
    ProposalList* m_proposals;
    GenerationTable* m_table;
    const Dashboard* m_dashboard = nullptr;
};

} // namespace tidemark
