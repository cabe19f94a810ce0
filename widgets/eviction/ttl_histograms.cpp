#include "widgets/eviction/ttl_histograms.h"

#include "core/base/format.h"
#include "widgets/parts/chart_axes.h"

#include <QPaintEvent>

namespace tidemark {
namespace {

constexpr int headingHeight = 24;
constexpr int histogramHeight = 46;
constexpr double summaryWidth = 230;

QString summaryOf(const Measure& measure, double now) {
    if (!measure.withoutTtl)
        return TtlHistograms::tr("TTLs are not known");
    if (!measure.lastExpiry)
        return TtlHistograms::tr("no key has a TTL");
    const QString last = durationText(std::max(0.0, *measure.lastExpiry - now));
    if (measure.withoutTtl->value < 1)
        return TtlHistograms::tr("gone in about %1").arg(last);
    return TtlHistograms::tr("%1 no TTL; the rest go in %2")
        .arg(percentText(measure.withoutTtl->value / measure.keys.value), last);
}

} // namespace

TtlHistograms::TtlHistograms() {
    setAccessibleName(tr("Time left by generation"));
}

void TtlHistograms::display(std::shared_ptr<const Picture> picture) {
    constexpr std::size_t most = 100;
    m_picture = std::move(picture);
    m_shown = std::span(m_picture->generations).first(std::min(most, m_picture->generations.size()));
    setMinimumHeight(headingHeight + histogramHeight * static_cast<int>(std::max<std::size_t>(1, m_shown.size())));
    const auto longest = std::ranges::max_element(m_shown, {}, [](const Generation& g) { return g.name.size(); });
    m_longestName =
        longest == m_shown.end() ? 0 : QFontMetricsF(scaledFont(1, QFont::DemiBold)).horizontalAdvance(longest->name);
    QStringList spoken;
    for (const Generation& generation : m_shown)
        if (spoken.size() < 10)
            spoken << printable(generation.id.version) + ": " +
                          summaryOf(generation.measure, m_picture->keyspace.evidence.now);
    setAccessibleDescription(spoken.join(". "));
    update();
}

double TtlHistograms::nameWidth() const {
    return std::clamp(m_longestName + 90, 150.0, std::max(150.0, width() * 0.3));
}

QRectF TtlHistograms::bucketIn(const QRectF& area, std::size_t bucket) const {
    const double step = (width() - nameWidth() - summaryWidth) / std::tuple_size_v<TtlHistogram>;
    return {nameWidth() + step * static_cast<double>(bucket), area.top(), step, area.height()};
}

void TtlHistograms::paintEvent(QPaintEvent* event) {
    if (!m_picture)
        return;
    QPainter painter(this);
    painter.setFont(scaledFont(0.88));
    QRectF area(0, 0, width(), headingHeight);
    if (m_shown.empty()) {
        paintText(painter, area, Qt::AlignLeft, theme().muted, tr("No generation matches the layout."));
        return;
    }
    const std::array<QString, std::tuple_size_v<TtlHistogram>> names{tr("< 1 min"), tr("< 10 min"), tr("< 1 h"),
                                                                     tr("< 6 h"),   tr("< 1 day"),  tr("≤ 1 week"),
                                                                     tr("longer"),  tr("no TTL")};
    for (std::size_t bucket = 0; bucket < names.size(); ++bucket)
        paintText(painter, bucketIn(area, bucket), Qt::AlignHCenter, theme().muted, names.at(bucket));
    paintText(painter, area.adjusted(width() - summaryWidth + 16, 0, 0, 0), Qt::AlignLeft, theme().muted,
              tr("If nothing renews it"));
    area = {0, headingHeight, area.width(), histogramHeight};
    for (const Generation& generation : m_shown) {
        if (area.intersects(event->rect()))
            paintRow(painter, area, generation);
        area.translate(0, histogramHeight);
    }
}

void TtlHistograms::paintRow(QPainter& painter, const QRectF& area, const Generation& generation) const {
    constexpr double labelHeight = 15;
    painter.fillRect(QRectF(0, area.bottom() - 1, area.width(), 1), theme().line);
    painter.setFont(scaledFont(1, QFont::DemiBold));
    paintText(painter, {0, area.top(), nameWidth() - 70, area.height()}, Qt::AlignLeft, theme().text, generation.name);
    painter.setFont(font());
    paintText(painter, {nameWidth() - 64, area.top(), 60, area.height()}, Qt::AlignLeft,
              theme().of(generation.verdict.state), stateText(generation.verdict.state));
    paintText(painter, area.adjusted(width() - summaryWidth + 16, 0, 0, 0), Qt::AlignLeft, theme().text,
              summaryOf(generation.measure, m_picture->keyspace.evidence.now));

    painter.setFont(scaledFont(0.82));
    const TtlHistogram& shares = generation.measure.ttlShares;
    for (std::size_t bucket = 0; bucket < shares.size(); ++bucket) {
        if (shares.at(bucket) <= 0)
            continue;
        QRectF bar = bucketIn(area, bucket).adjusted(3, 0, -3, -1);
        bar.setTop(bar.bottom() - std::max(2.0, (bar.height() - labelHeight - 3) * shares.at(bucket)));
        painter.fillRect(bar, theme().tint(bucket + 1 == shares.size() ? theme().warning : theme().accent, 0.75));
        paintText(painter, {bar.left(), bar.top() - labelHeight, bar.width(), labelHeight}, Qt::AlignHCenter,
                  theme().muted, percentText(shares.at(bucket)));
    }
}

} // namespace tidemark
