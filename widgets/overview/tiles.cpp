#include "widgets/overview/tiles.h"

#include "core/base/format.h"
#include "core/model/wording.h"

namespace tidemark {

Tiles::Tiles(Requests& requests) {
    QBoxLayout* layout = row(10);
    for (Tile* tile : {m_memory, m_deploy, m_hits, m_refusals})
        layout->addWidget(tile, 1);
    setLayout(layout);
    m_giveLimit->setObjectName("giveLimit");
    connect(m_giveLimit, &QPushButton::clicked, &requests, &Requests::openRules);
}

void Tiles::display(const Dashboard& dashboard) {
    const Picture* picture = dashboard.picture();
    m_gauge->setVisible(picture != nullptr && picture->memory.ratio());
    m_giveLimit->setVisible(picture != nullptr && picture->memory.used && !picture->memory.limit);
    if (picture == nullptr) {
        for (Tile* tile : {m_memory, m_deploy, m_hits, m_refusals})
            tile->display(Tile::unknown, tr("connecting"));
        for (Sparkline* line : {m_hitLine, m_refusalLine})
            line->display({}, 0, false);
        return;
    }
    displayMemory(*picture);
    displayForecast(*picture, dashboard.forecast);
    displayRates(*picture, dashboard.timeline, dashboard.snapshot.unixTime);
}

void Tiles::displayMemory(const Picture& picture) {
    const Memory& memory = picture.memory;
    const bool alarming = memory.isAlarming();
    if (memory.ratio())
        m_memory->display(memory.ratioText(), memoryText(picture), alarming ? "critical" : "");
    else if (memory.used)
        m_memory->display(sizeText(static_cast<double>(*memory.used)),
                          picture.server.info.maxMemory ? tr("no maxmemory is set") : tr("the limit is unknown"));
    else
        m_memory->display(Tile::unknown, memoryText(picture));
    m_gauge->display(memory.ratio().value_or(0), memory.redLine, alarming);
}

void Tiles::displayForecast(const Picture& picture, const std::optional<Forecast>& forecast) {
    m_deploy->setToolTip(
        plainToolTip(forecast ? tr("%1 That is going by %2.").arg(roomText(*forecast), forecast->basis) : QString()));
    if (!forecast) {
        m_deploy->display(Tile::unknown,
                          picture.memory.limit ? tr("no generation to go by") : tr("needs a limit to tell"));
        return;
    }
    const QString note = (forecast->atLeast ? tr("needs %1+, %2 free") : tr("needs %1, %2 free"))
                             .arg(sizeText(forecast->needed), sizeText(forecast->free));
    const char* tone =
        forecast->answer == Forecast::Answer::FitsAfterPurge && !picture.memory.overRedLine() ? "warning" : "critical";
    if (forecast->answer == Forecast::Answer::Fits || picture.memory.evicts)
        tone = forecast->answer == Forecast::Answer::Fits ? "ok" : "";
    m_deploy->display(answerText(*forecast, picture.memory), note, tone);
}

void Tiles::displayRates(const Picture& picture, const Timeline& timeline, double now) {
    constexpr double lineSeconds = 120;
    std::vector<std::optional<double>> ratios;
    std::vector<std::optional<double>> refusals;
    double mostRefusals = 0;
    for (const Timeline::Point& point : timeline.points(now - lineSeconds, 200)) {
        ratios.push_back(point.afterGap ? std::nullopt : point.rates.hitRatio());
        refusals.push_back(point.afterGap ? std::nullopt : point.rates.refusedWrites);
        mostRefusals = std::max(mostRefusals, point.rates.refusedWrites.value_or(0));
    }
    m_hitLine->display(std::move(ratios), 1, false);
    m_refusalLine->display(std::move(refusals), mostRefusals, true);

    // A busy server's ratio means something over seconds; a quiet one's needs a minute.
    constexpr double busy = 50;
    const Rates& recent = picture.server.rates;
    const bool isBusy = recent.reads() >= busy;
    const Rates& rates = isBusy ? recent : picture.server.minuteRates;
    const QString early = recent.keyGrowth ? tr("not reported") : tr("measuring");
    if (const auto ratio = rates.hitRatio())
        m_hits->display(percentText(*ratio, 1), (isBusy ? tr("now · %1 reads/s") : tr("last minute · %1 reads/s"))
                                                    .arg(rateText(rates.reads().value_or(0))));
    else
        m_hits->display(Tile::unknown, rates.reads() ? tr("hardly any reads") : early);

    const QString note =
        recent.evicted && recent.expired
            ? tr("evicted %1/s · expired %2/s").arg(rateText(*recent.evicted), rateText(*recent.expired))
            : early;
    m_refusals->display(recent.refusedWrites ? tr("%1/s").arg(rateText(*recent.refusedWrites)) : Tile::unknown, note,
                        recent.refusedWrites > 0 ? "critical" : "");
}

} // namespace tidemark
