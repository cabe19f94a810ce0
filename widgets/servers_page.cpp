#include "widgets/servers_page.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/base/wait.h"
#include "core/model/wording.h"
#include "widgets/overview/gauges.h"

#include <QHeaderView>
#include <QPainter>
#include <QShortcut>
#include <QStyledItemDelegate>

namespace tidemark {
namespace {

enum ServerColumn : std::uint8_t {
    ServerName,
    ServerState,
    Fullness,
    FullnessText,
    DeadBytes,
    NextDeploy,
    LastContact,
    IsWatched
};

class FullnessDelegate : public QStyledItemDelegate {
public:
    FullnessDelegate(const std::vector<ServerRow>& rows, QObject* parent) : QStyledItemDelegate(parent), m_rows(rows) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const ServerRow& row = m_rows.at(index.row());
        painter->save();
        if (row.ratio)
            paintGauge(*painter, QRectF(option.rect).adjusted(10, 0, -4, 0), *row.ratio, row.redLine, row.isAlarming);
        painter->restore();
    }

private:
    const std::vector<ServerRow>& m_rows;
};

QString summaryOfServers(const std::vector<ServerRow>& rows) {
    const auto ailing = std::ranges::count_if(rows, [](const ServerRow& row) { return row.severity > Severity::Info; });
    if (ailing > 0)
        return (ailing == 1 ? Tr::tr("%1 of %2 servers needs attention.") : Tr::tr("%1 of %2 servers need attention."))
            .arg(ailing)
            .arg(rows.size());
    return std::ranges::all_of(rows, [](const ServerRow& row) { return row.severity.has_value(); })
               ? Tr::tr("No server needs attention.")
               : Tr::tr("No watched server needs attention.");
}

} // namespace

ServerRow serverRowOf(const SavedConnection& connection, const Dashboard* dashboard, const QString& note) {
    ServerRow row{.connection = connection, .state = dashboard != nullptr ? ServersPage::tr("Connecting…") : note};
    if (dashboard == nullptr)
        return row;
    if (const Picture* picture = dashboard->picture()) {
        const Finding headline = headlineOf(*picture, dashboard->findings);
        const Memory& memory = picture->memory;
        const double dead = picture->plan.heldBytes();
        row = {.connection = connection,
               .severity = headline.severity,
               .state = headline.title,
               .ratio = memory.ratio(),
               .redLine = memory.redLine,
               .isAlarming = memory.isAlarming(),
               .memory = memory.ratio()
                             ? ServersPage::tr("%1 of %2").arg(memory.ratioText(), sizeText(*memory.fullest()->limit))
                             : memoryText(*picture).section(" · ", 0, 0),
               .dead = dead > 0 ? (picture->isCounted() ? "" : "~") + sizeText(dead) : "–",
               .nextDeploy = dashboard->forecast ? answerText(*dashboard->forecast, memory) : "–",
               .seenAt = dashboard->snapshot.unixTime};
    }
    if (const Snapshot& snapshot = dashboard->snapshot; snapshot.trouble || dashboard->stale) {
        row.severity = snapshot.wayIn.wantsPassword
                           ? std::nullopt
                           : std::optional(std::max(Severity::Warning, row.severity.value_or(Severity::Ok)));
        row.state = snapshot.wayIn.wantsPassword ? ServersPage::tr("Open it to enter its password.")
                                                 : snapshot.trouble.value_or(ServersPage::tr("It is slow to answer."));
    }
    return row;
}

void sortWorstFirst(std::vector<ServerRow>& rows) {
    // By fullness only roughly, or rows would swap places under the pointer.
    std::ranges::stable_sort(rows, std::greater(), [](const ServerRow& row) {
        return std::pair(row.severity == Severity::Info ? Severity::Ok : row.severity,
                         std::floor(row.ratio.value_or(0) * 10));
    });
}

ServersPage::ServersPage(Requests& requests) {
    m_summary->setObjectName("serversSummary");
    m_list->setItemDelegateForColumn(Fullness, new FullnessDelegate(m_rows, m_list));
    m_list->setAccessibleDescription(tr("Enter opens a server. Space switches its background watch on or off."));
    m_list->setAllColumnsShowFocus(true);
    m_list->setCursor(Qt::PointingHandCursor);
    QHeaderView* header = m_list->header();
    header->setStretchLastSection(false);
    header->setMaximumSectionSize(-1);
    header->setSectionResizeMode(ServerState, QHeaderView::Stretch);
    header->setSectionResizeMode(Fullness, QHeaderView::Fixed);
    m_list->setColumnWidth(Fullness, 110);
    QBoxLayout* card = column(6, {16, 12, 16, 14});
    card->addWidget(m_summary);
    card->addWidget(paragraph(
        tr("Click one to open it. Those that are not on screen get a light poll and sample, and are never purged."),
        "muted"));
    card->addWidget(m_list, 1);
    QBoxLayout* layout = column(0, {14, 10, 14, 0});
    layout->addWidget(frame("card", card));
    setLayout(layout);
    // By copy, since either request brings new rows.
    const auto act = [this, &requests](const QModelIndex& index, bool opens) {
        if (!index.isValid())
            return;
        const ServerRow row = m_rows.at(index.row());
        if (!opens)
            emit requests.setBackground(row.connection, !row.connection.inBackground);
        else if (row.isOnScreen)
            emit requests.openOverview();
        else
            emit requests.connectTo(row.connection);
    };
    connect(m_list, &QTreeWidget::clicked, this,
            [act](const QModelIndex& index) { act(index, index.column() != IsWatched); });
    for (const Qt::Key key : {Qt::Key_Return, Qt::Key_Enter, Qt::Key_Space})
        new QShortcut(
            key, m_list, this, [this, act, key] { act(m_list->currentIndex(), key != Qt::Key_Space); },
            Qt::WidgetShortcut);
}

void ServersPage::display(const std::vector<ServerRow>& rows) {
    const QString chosen =
        m_list->currentItem() != nullptr ? m_rows.at(m_list->currentIndex().row()).connection.target.name : QString();
    while (m_list->topLevelItemCount() > std::ssize(rows))
        delete m_list->takeTopLevelItem(0);
    m_rows = rows;
    for (int i = 0; const ServerRow& row : m_rows) {
        QTreeWidgetItem* item = i < m_list->topLevelItemCount() ? m_list->topLevelItem(i) : new QTreeWidgetItem(m_list);
        ++i;
        const QString label = row.connection.target.label();
        const double ago = unixNow() - row.seenAt;
        const QString contact = ago < longestStep ? tr("now") : agoText(ago);
        for (int place = 0;
             const QString& text : {fontMetrics().elidedText(label, Qt::ElideMiddle, 170), row.state, QString(),
                                    row.memory, row.dead, row.nextDeploy, row.seenAt > 0 ? contact : "–"})
            item->setText(place++, text);
        item->setFont(ServerName, scaledFont(1, row.isOnScreen ? QFont::Bold : QFont::Medium));
        item->setIcon(ServerName, swatchOf(row.connection.colour));
        item->setToolTip(ServerName, plainToolTip(label + '\n' + row.connection.target.route()));
        item->setToolTip(ServerState, plainToolTip(row.state));
        item->setForeground(ServerState, row.severity ? theme().of(*row.severity) : theme().muted);
        item->setFlags(Qt::ItemIsEnabled | Qt::ItemIsSelectable);
        item->setCheckState(IsWatched, row.connection.inBackground ? Qt::Checked : Qt::Unchecked);
        item->setSizeHint(Fullness, {0, fontMetrics().height() + 22});
        if (row.connection.target.name == chosen)
            m_list->setCurrentItem(item, 0, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
    }
    m_summary->setText(summaryOfServers(m_rows));
}

} // namespace tidemark
