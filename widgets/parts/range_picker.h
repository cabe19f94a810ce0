#pragma once

#include <QButtonGroup>
#include <QWidget>

namespace tidemark {

/// How far back a chart looks.
class RangePicker : public QWidget {
    Q_OBJECT

public:
    /// Its choice is remembered under this name.
    explicit RangePicker(const QString& name, bool offersAuto = false);
    /// 0 leaves it to the chart.
    [[nodiscard]] double seconds() const { return m_choices.checkedId(); }

signals:
    void changed();

private:
    QButtonGroup m_choices;
};

} // namespace tidemark
