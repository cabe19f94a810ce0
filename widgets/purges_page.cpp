#include "widgets/purges_page.h"

#include "core/base/format.h"

#include <QDateTime>
#include <QTreeWidget>

#include <ranges>

namespace tidemark {

PurgesPage::PurgesPage() {
    m_total->setObjectName("purgeTotal");
    QBoxLayout* card = column(6, {16, 12, 16, 14});
    card->addWidget(m_total);
    card->addWidget(m_note);
    card->addWidget(m_list, 1);
    QBoxLayout* layout = column(0, {14, 10, 14, 0});
    layout->addWidget(frame("card", card));
    setLayout(layout);
}

void PurgesPage::display(const PurgeLog& log) {
    constexpr std::size_t mostRows = 1000;
    const std::pair now(log.entries.size(), log.entries.empty() ? 0 : log.entries.front().unixTime);
    if (std::exchange(m_shown, now) == now)
        return;
    m_total->setText(log.entries.empty() ? tr("Nothing has been purged yet.") : log.totalText());
    m_list->clear();
    const auto size = [](std::optional<double> bytes) { return bytes ? sizeText(*bytes) : "–"; };
    for (const Report& entry : log.entries | std::views::take(mostRows))
        new QTreeWidgetItem(
            m_list,
            {QDateTime::fromSecsSinceEpoch(std::llround(entry.unixTime)).toString("yyyy-MM-dd HH:mm:ss"),
             entry.versionsText(), countText(static_cast<double>(entry.removedKeys())), size(entry.expectedBytes()),
             size(entry.usedBefore), size(entry.usedAfter), tr("%1 s").arg(entry.seconds, 0, 'f', 2),
             entry.end == Report::End::Done ? tr("done") : tr("stopped early")});
}

} // namespace tidemark
