#include "widgets/top_bar.h"

#include <QPainter>

namespace tidemark {

TopBar::TopBar(Requests& requests, QMenu* menu, const QStringList& pages) {
    setProperty("role", "bar");
    m_connection->setMenu(menu);
    m_connection->setFont(scaledFont(1, QFont::DemiBold));
    m_connection->setAccessibleDescription(tr("Switch to another server"));
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(false);
    m_tabs->setFont(scaledFont(1, QFont::Medium));
    for (const QString& page : pages)
        m_tabs->addTab(page);
    m_layout->setObjectName("editLayout");
    m_layout->setFont(codeFont());
    m_layout->setAccessibleName(tr("Edit the layout"));
    QPushButton* rules = button(tr("Rules…"));
    rules->setToolTip(tr("The limit to measure against, the red line and the quiet period"));

    QBoxLayout* right = row(8);
    right->addWidget(m_layoutCaption);
    right->addWidget(m_layout);
    right->addWidget(rules);
    m_rules = frame("", right);
    QBoxLayout* layout = row(12, {14, 2, 14, 0});
    layout->addWidget(m_connection);
    layout->addWidget(m_tabs, 0, Qt::AlignBottom);
    layout->addStretch();
    layout->addWidget(m_rules);
    setLayout(layout);
    connect(m_layout, &QPushButton::clicked, &requests, &Requests::openLayoutEditor);
    connect(rules, &QPushButton::clicked, &requests, &Requests::openRules);
}

void TopBar::display(const Dashboard& dashboard) {
    const bool connected = !dashboard.name.isEmpty();
    const QString name =
        connected ? m_connection->fontMetrics().elidedText(dashboard.name, Qt::ElideMiddle, width() < 1200 ? 120 : 220)
                  : tr("Not connected");
    m_connection->setText(plainCaption(name));
    m_connection->setToolTip(plainToolTip(dashboard.name));
    QColor light = dashboard.picture() != nullptr ? theme().good : theme().muted;
    if (dashboard.stale)
        light = theme().warning;
    if (std::exchange(m_light, light) != light)
        m_connection->setIcon(dotOf(light));

    const std::vector<Layout>& layouts = dashboard.rules.scheme.layouts;
    const Picture* picture = dashboard.picture();
    const bool hasLayout =
        dashboard.rules.accepted || (picture != nullptr && !picture->of(dashboard.database).generations.empty());
    const int room =
        width() - m_tabs->sizeHint().width() - m_connection->sizeHint().width() - (width() < 1200 ? 200 : 320);
    const QString first =
        m_layout->fontMetrics().elidedText(printable(layouts.front().text()), Qt::ElideMiddle, std::min(room, 420));
    const bool spelt = hasLayout && room >= 130;
    m_layout->setFont(spelt ? codeFont() : scaledFont(1));
    m_layout->setText(
        spelt ? plainCaption(first + (layouts.size() == 1 ? QString() : QString(" +%1").arg(layouts.size() - 1)))
              : tr("Layouts…"));
    m_layoutCaption->setText(dashboard.rules.accepted ? tr("Layout") : tr("Proposed layout"));
    m_layout->setToolTip(plainToolTip(tr("Edit the layout: %1").arg(dashboard.rules.scheme.layoutsText())));
    m_rules->setVisible(connected);
    m_layoutCaption->setVisible(spelt && width() >= 1200);
    m_colour = Theme::connectionColour(dashboard.colour);
    update();
}

void TopBar::showTab(int tab, bool shown) {
    m_tabs->setTabVisible(tab, shown);
    m_tabs->setTabText(tab, m_tabs->tabText(tab)); // setTabVisible alone does not lay the bar out again
}

void TopBar::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    if (m_colour.alpha() == 0)
        return;
    QPainter painter(this);
    painter.fillRect(rect(), theme().tint(m_colour, 0.16));
    painter.fillRect(QRect(0, 0, width(), 3), m_colour);
}

} // namespace tidemark
