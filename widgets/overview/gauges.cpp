#include "widgets/overview/gauges.h"

#include "widgets/parts/theme.h"

#include <QPainter>
#include <QPainterPath>

namespace tidemark {

void paintBar(QPainter& painter, const QRectF& track, double share, const QColor& colour) {
    const double radius = track.height() / 2;
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().well);
    painter.drawRoundedRect(track, radius, radius);
    if (share <= 0)
        return;
    painter.setBrush(colour);
    painter.drawRoundedRect(
        QRectF(track.topLeft(),
               QSizeF(std::clamp(track.width() * share, 2.0, std::max(2.0, track.width())), track.height())),
        radius, radius);
}

void paintGauge(QPainter& painter, const QRectF& box, double ratio, double redLine, bool alarming) {
    const QRectF track(box.left(), box.center().y() - 4, box.width(), 8);
    paintBar(painter, track, ratio, alarming ? theme().dangerFill : theme().accent);
    painter.fillRect(QRectF(track.left() + track.width() * redLine - 1, track.top() - 5, 2, 18),
                     alarming ? theme().text : theme().danger);
}

Gauge::Gauge() {
    setMaximumWidth(180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
}

void Gauge::display(double ratio, double redLine, bool alarming) {
    m_ratio = ratio;
    m_redLine = redLine;
    m_alarming = alarming;
    update();
}

void Gauge::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    paintGauge(painter, QRectF(rect()).adjusted(0, 0, -1, 0), m_ratio, m_redLine, m_alarming);
}

Sparkline::Sparkline() {
    setMaximumWidth(180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
}

void Sparkline::display(std::vector<std::optional<double>> values, double top, bool alarming) {
    m_values = std::move(values);
    m_top = top;
    m_alarming = alarming;
    update();
}

void Sparkline::paintEvent(QPaintEvent* /*event*/) {
    if (m_values.size() < 2 || m_top <= 0)
        return;
    const QRectF area = QRectF(rect()).adjusted(1, 3, -1, -3);
    QPainterPath path;
    bool joined = false;
    for (std::size_t i = 0; i < m_values.size(); ++i) {
        const auto& value = m_values[i];
        const QPointF point(area.left() +
                                area.width() * static_cast<double>(i) / static_cast<double>(m_values.size() - 1),
                            area.bottom() - area.height() * value.value_or(0) / m_top);
        if (value && joined)
            path.lineTo(point);
        else if (value)
            path.moveTo(point);
        joined = value.has_value();
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(
        path, QPen(m_alarming ? theme().danger : theme().accent, 1.6, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

} // namespace tidemark
