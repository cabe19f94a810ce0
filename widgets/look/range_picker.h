#pragma once

#include <QButtonGroup>
#include <QWidget>

namespace tidemark {

/// How far back a chart looks.
class RangePicker : public QWidget {
    Q_OBJECT

public:
    RangePicker();
    [[nodiscard]] double seconds() const { return m_choices.checkedId(); }

signals:
    void changed();

private:
    QButtonGroup m_choices;
};

} // namespace tidemark
