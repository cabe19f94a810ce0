#pragma once

#include "widgets/parts/tile.h"
#include "widgets/sizing/apply_panel.h"
#include "widgets/sizing/peak_chart.h"
#include "widgets/sizing/sizing_form.h"

#include <QScrollArea>

namespace tidemark {

/// The maxmemory calculator. It works with no server too.
class SizingPage : public QScrollArea {
    Q_OBJECT

public:
    explicit SizingPage(Requests& requests);

    void display(const Dashboard& dashboard);
    void displayOutcome(const LimitChange& change) { m_apply->displayOutcome(change); }
    void reset();

private:
    void calculate();

    SizingForm* m_form = new SizingForm;
    QLabel* m_answer = plainLabel({}, "", scaledFont(1.5, QFont::DemiBold));
    QLabel* m_verdict = paragraph();
    QLabel* m_now = paragraph();
    Tile* m_generation = new Tile(tr("One generation"), {});
    Tile* m_peak = new Tile(tr("Deploy peak"), {});
    Tile* m_minimum = new Tile(tr("Minimum limit"), {});
    PeakChart* m_chart = new PeakChart;
    ApplyPanel* m_apply;
    bool m_perNode = false;
    double m_redLine = Rules().redLine;
};

} // namespace tidemark
