#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/overview/gauges.h"
#include "widgets/parts/tile.h"
#include "widgets/requests.h"

namespace tidemark {

/// The row of memory, next deploy, hit ratio and refused writes.
class Tiles : public QWidget {
    Q_OBJECT

public:
    explicit Tiles(Requests& requests);
    void display(const Dashboard& dashboard);

private:
    void displayMemory(const Picture& picture);
    void displayForecast(const Picture& picture, const std::optional<Forecast>& forecast);
    void displayRates(const Picture& picture, const Timeline& timeline, double now);

    Gauge* m_gauge = new Gauge;
    QPushButton* m_giveLimit = button(tr("Give a limit…"), "link");
    Sparkline* m_hitLine = new Sparkline;
    Sparkline* m_refusalLine = new Sparkline;
    Tile* m_memory = new Tile(tr("Memory"), {m_gauge, m_giveLimit});
    Tile* m_deploy = new Tile(tr("Next deploy"), {});
    Tile* m_hits = new Tile(tr("Hit ratio"), {m_hitLine});
    Tile* m_refusals = new Tile(tr("Refused writes"), {m_refusalLine});
};

} // namespace tidemark
