#include "widgets/parts/range_picker.h"

#include "widgets/parts/parts.h"
#include "widgets/window_settings.h"

namespace tidemark {

RangePicker::RangePicker(const QString& name, bool offersAuto) {
    constexpr int minute = 60;
    constexpr int day = 24 * 60 * minute;
    QBoxLayout* layout = row(2);
    for (const auto& [caption, span] : {std::pair{tr("Auto"), 0},
                                        {tr("5 min"), 5 * minute},
                                        {tr("30 min"), 30 * minute},
                                        {tr("6 h"), day / 4},
                                        {tr("7 d"), 7 * day},
                                        {tr("30 d"), 30 * day}}) {
        if (span == 0 && !offersAuto)
            continue;
        QPushButton* choice = button(caption, "choice");
        choice->setCheckable(true);
        choice->setAccessibleName(span == 0 ? tr("Show the whole story") : tr("Show up to %1").arg(caption));
        // Tab stops at the chosen one, and the arrow keys choose another.
        choice->setFocusPolicy(Qt::ClickFocus);
        connect(choice, &QPushButton::toggled, choice,
                [choice](bool on) { choice->setFocusPolicy(on ? Qt::StrongFocus : Qt::ClickFocus); });
        choice->setChecked(span == 30 * minute);
        m_choices.addButton(choice, span);
        layout->addWidget(choice);
    }
    setLayout(layout);
    if (QAbstractButton* remembered = m_choices.button(WindowSettings().rangeSeconds(name)))
        remembered->setChecked(true);
    connect(&m_choices, &QButtonGroup::idToggled, this, [this, name] {
        WindowSettings().setRangeSeconds(name, m_choices.checkedId());
        emit changed();
    });
}

} // namespace tidemark
