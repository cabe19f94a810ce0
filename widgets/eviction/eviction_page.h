#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/eviction/rate_chart.h"
#include "widgets/eviction/ttl_histograms.h"
#include "widgets/parts/parts.h"
#include "widgets/parts/range_picker.h"

namespace tidemark {

/// What the server does with keys: its policy, its rates over time, and each generation's TTLs.
class EvictionPage : public QWidget {
    Q_OBJECT

public:
    EvictionPage();
    void display(const Dashboard& dashboard);

signals:
    void rangeChanged();

private:
    QLabel* m_policy = paragraph();
    RangePicker* m_range = new RangePicker("ratesRange");
    RateChart* m_reads =
        new RateChart({{tr("hits"), &Rates::hits, &Theme::accent}, {tr("misses"), &Rates::misses, &Theme::violet}});
    RateChart* m_losses = new RateChart({{tr("expired"), &Rates::expired, &Theme::muted},
                                         {tr("evicted"), &Rates::evicted, &Theme::warning},
                                         {tr("refused writes"), &Rates::refusedWrites, &Theme::danger}});
    TtlHistograms* m_ttls = new TtlHistograms;
};

} // namespace tidemark
