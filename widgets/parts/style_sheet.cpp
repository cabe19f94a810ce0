#include "widgets/parts/style_sheet.h"

namespace tidemark {
namespace {

constexpr auto sheetTemplate = R"(
QFrame[role=card] { background: $card; border: 1px solid $line; border-radius: 8px; }
QFrame[role=bar] { background: $card; border: none; border-bottom: 1px solid $line; }
QFrame[role=well] { background: $page; border-radius: 6px; }
QFrame[role=veil] { background: $veil; }
QLabel[tone=muted] { color: $muted; }
QScrollArea, QScrollArea > QWidget > QWidget { background: transparent; border: none; }
QScrollArea[role=stop] { border: 1px solid transparent; border-radius: 6px; }

QPushButton { background: $card; color: $text; border: 1px solid $edge; border-radius: 6px; padding: 6px 14px; outline: none; }
QPushButton:hover, QPushButton:checked { background: $well; }
QPushButton:focus { border-color: $accent; }
QPushButton:disabled { color: $faint; border-color: $line; }
QPushButton::menu-indicator { subcontrol-position: right center; subcontrol-origin: padding; right: 8px; }
QPushButton[role=menu] { padding: 6px 28px 6px 12px; }
QPushButton[role=primary], QPushButton[role=danger] { color: white; font-weight: 600; border: 2px solid transparent; padding: 6px 18px; }
QPushButton[role=primary] { background: #2563eb; }
QPushButton[role=primary]:hover { background: #1d54cc; }
QPushButton[role=danger] { background: $fill; }
QPushButton[role=danger]:hover { background: #b51c27; }
QPushButton[role=primary]:focus, QPushButton[role=danger]:focus { border-color: $text; }
QPushButton[role=primary]:disabled, QPushButton[role=danger]:disabled { background: $well; color: $faint; }
QPushButton[role=link], QPushButton[role=choice] { background: transparent; border-color: transparent; padding: 2px 8px; }
QPushButton[role=link] { color: $accent; }
QPushButton[role=link]:disabled { color: $faint; }
QPushButton[role=choice] { color: $muted; }
QPushButton[role=link]:hover, QPushButton[role=choice]:hover { background: $well; }
QPushButton[role=choice]:checked { background: $wash; color: $accent; }
QPushButton[role=link]:focus, QPushButton[role=choice]:focus { border-color: $accent; }

QTabBar { outline: none; }
QTabBar::tab { background: transparent; color: $muted; padding: 10px 4px 10px; margin: 0 7px; border: none; border-bottom: 3px solid transparent; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $accent; border-bottom-color: $accent; }
QTabBar::tab:focus { background: $wash; }

QLineEdit, QPlainTextEdit { background: $card; border: 1px solid $edge; border-radius: 6px; padding: 5px 7px; }
QPlainTextEdit[readOnly=true] { background: $page; border-color: $line; }
QLineEdit:focus, QPlainTextEdit:focus { border-color: $accent; }
QLineEdit:disabled { color: $faint; border-color: $line; }
QProgressBar { background: $edge; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }

QTableView { selection-background-color: $card; }
QTableView, QTreeView { background: $card; border: none; outline: none; }
QTreeView[role=framed] { border: 1px solid $line; border-radius: 6px; }
QTreeView[role=framed]:focus, QScrollArea[role=stop]:focus { border-color: $accent; }
QTreeView::item { padding: 5px 14px 5px 8px; border: none; }
QTreeView::item:selected { background: $wash; color: $text; }
QHeaderView { background: $card; }
QHeaderView::section { background: $card; color: $muted; border: none; border-bottom: 1px solid $line; padding: 6px 10px; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $edge; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }

QListWidget, QTextBrowser { border: none; outline: none; }
QListWidget { background: $page; padding: 8px; }
QListWidget::item { padding: 7px 8px; border-radius: 4px; }
QListWidget::item:selected { background: $wash; color: $text; }
QMenuBar { background: $card; padding: 1px 8px 0; }
QMenuBar::item { padding: 2px 8px; border-radius: 4px; }
QMenuBar::item:selected { background: $wash; }
QMenu { background: $card; border: 1px solid $edge; padding: 4px; }
QMenu::item { padding: 6px 22px 6px 14px; border-radius: 4px; }
QMenu::item:selected { background: $wash; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $line; margin: 4px 6px; }
QToolTip { background: $card; color: $text; border: 1px solid $edge; padding: 5px; }
)";

} // namespace

QString styleSheetOf(const Theme& theme) {
    QString sheet = sheetTemplate;
    for (const Severity severity : {Severity::Ok, Severity::Info, Severity::Warning, Severity::Critical}) {
        const QColor colour = theme.of(severity);
        sheet += QString("QLabel[tone=%1] { color: %2; }\n"
                         "QFrame[role=banner][tone=%1] { background: %3; border: 1px solid %4; border-radius: 8px; }\n")
                     .arg(severityId(severity), colour.name(), theme.tint(colour, 0.09).name(),
                          theme.tint(colour, 0.35).name());
    }
    for (const auto& [name, colour] : {std::pair{"$page", theme.page},
                                       {"$card", theme.card},
                                       {"$line", theme.line},
                                       {"$well", theme.well},
                                       {"$text", theme.text},
                                       {"$muted", theme.muted},
                                       {"$accent", theme.accent},
                                       {"$fill", theme.dangerFill},
                                       {"$edge", theme.tint(theme.muted, 0.38)},
                                       {"$faint", theme.tint(theme.muted, 0.7)},
                                       {"$wash", theme.tint(theme.accent, 0.14)}})
        sheet.replace(name, colour.name());
    QColor veil = theme.page;
    veil.setAlphaF(0.5F);
    return sheet.replace("$veil", veil.name(QColor::HexArgb));
}

} // namespace tidemark
