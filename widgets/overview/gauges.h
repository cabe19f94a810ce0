#pragma once

#include <QWidget>

#include <optional>

// The small drawings in the tiles and the table.
namespace tidemark {

/// A rounded track, filled to `share`.
void paintBar(QPainter& painter, const QRectF& track, double share, const QColor& colour);

/// The same across the middle of `box`, with the red line's tick.
void paintGauge(QPainter& painter, const QRectF& box, double ratio, double redLine, bool alarming);

/// Memory against its limit, with the red line's tick.
class Gauge : public QWidget {
public:
    Gauge();
    void display(double ratio, double redLine, bool alarming);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    double m_ratio = 0;
    double m_redLine = 0;
    bool m_alarming = false;
};

/// A value over time, from 0 to `top`. The line breaks where there is no value.
class Sparkline : public QWidget {
public:
    Sparkline();
    void display(std::vector<std::optional<double>> values, double top, bool alarming);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<std::optional<double>> m_values;
    double m_top = 1;
    bool m_alarming = false;
};

} // namespace tidemark
