#include "widgets/sizing/sizing_page.h"

#include "core/base/format.h"

namespace tidemark {

SizingPage::SizingPage(Requests& requests) : m_apply(new ApplyPanel(requests)) {
    m_answer->setObjectName("recommendation");
    m_verdict->setObjectName("sizingVerdict");
    QBoxLayout* result = column(3, {16, 10, 16, 6});
    result->addWidget(m_answer);
    result->addWidget(m_verdict);
    result->addWidget(m_now);
    result->addSpacing(2);
    result->addWidget(m_chart, 10);
    result->addStretch();
    QBoxLayout* right = column(10);
    QBoxLayout* working = row(10);
    for (Tile* step : {m_generation, m_peak, m_minimum})
        working->addWidget(step, 1);
    right->addLayout(working);
    right->addWidget(frame("card", result), 1);
    right->addWidget(m_apply);
    QBoxLayout* layout = row(10, {14, 10, 14, 0});
    layout->addWidget(m_form);
    layout->addLayout(right, 1);
    setWidget(centred(layout, {1400, 800}));
    setWidgetResizable(true);
    connect(m_form, &SizingForm::edited, m_apply, &ApplyPanel::reset);
    connect(m_form, &SizingForm::changed, this, &SizingPage::calculate);
}

void SizingPage::display(const Dashboard& dashboard) {
    const Picture* picture = dashboard.picture();
    m_redLine = dashboard.rules.redLine;
    m_perNode = picture != nullptr && picture->server.primaries.size() > 1;
    const bool clogged = picture != nullptr && picture->memory.overRedLine() && !picture->plan.doomed.empty();
    say(m_now,
        clogged ? tr("Right now memory is at %1, and %2 of it is dead: purge on the Overview page.")
                      .arg(picture->memory.ratioText(), sizeText(picture->plan.bytes().value_or(0)))
                : QString(),
        "critical");
    m_apply->display(dashboard);
    if (picture != nullptr)
        m_form->follow(sizeFromServer(*picture, dashboard.past), limitPerNode(*picture));
    else
        m_form->follow(std::nullopt, std::nullopt);
}

void SizingPage::reset() {
    m_apply->reset();
    m_form->reset();
}

void SizingPage::calculate() {
    const auto input = m_form->read();
    const auto sizing = input ? computeSizing(*input)
                              : error(m_form->lacksGeneration()
                                          ? tr("Give the number of keys in one generation, and their average size.")
                                          : tr("Correct the figure that is blank or marked on the left."));
    m_chart->display(input.value_or(SizingInput()), sizing ? std::optional(*sizing) : std::nullopt, m_redLine);
    const bool suffices = sizing && sizing->fit == Fit::Ok;
    m_apply->recommend(sizing ? std::optional(sizing->recommendedBytes) : std::nullopt, !suffices);
    if (!input || !sizing) {
        m_answer->setText(tr("How much maxmemory?"));
        say(m_verdict, sizing.error(), input ? "critical" : "muted");
        for (Tile* step : {m_generation, m_peak, m_minimum})
            step->display(Tile::unknown, " ");
        return;
    }
    m_answer->setText(
        (input->atLeast ? tr("Recommended: at least %1") : tr("Recommended: %1"))
            .arg((m_perNode ? tr("%1 for each primary") : "%1").arg(limitText(sizing->recommendedBytes))));
    if (suffices)
        m_answer->setText(tr("Recommended: keep %1").arg(limitText(input->limit)));
    say(m_verdict, fitText(*input, *sizing),
        sizing->fit ? std::array{"ok", "warning", "critical"}.at(static_cast<std::size_t>(*sizing->fit)) : "muted");
    m_generation->display(sizeText(sizing->generationBytes), keysText(input->keys) + " × " + sizeText(input->keyBytes));
    m_peak->display(sizeText(sizing->peakBytes),
                    tr("%1 generations + %2").arg(QString::number(input->generations), sizeText(input->otherBytes)));
    m_minimum->display(sizeText(sizing->minimumBytes), tr("the peak × %1").arg(input->headroom));
}

} // namespace tidemark
