#pragma once

#include "widgets/parts/theme.h"

#include <QBoxLayout>
#include <QFrame>
#include <QLabel>
#include <QPushButton>

class QScrollArea;
class QTreeWidget;

// The small parts that every page is made of. Text from a server or a person must reach the screen through these,
// because Qt otherwise reads anything that looks like HTML as HTML.
namespace tidemark {

/// One line of plain text that is shortened to fit, with all of it in the tool tip.
class ElidedLabel : public QLabel {
public:
    explicit ElidedLabel(const char* tone = "", const QFont& font = scaledFont(1));
    [[nodiscard]] QSize minimumSizeHint() const override { return {0, QLabel::minimumSizeHint().height()}; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
};

QIcon applicationIcon();
/// Of a saved connection's colour.
QIcon swatchOf(const QString& colour);
QIcon dotOf(const QColor& colour);

QLabel* plainLabel(const QString& text = {}, const char* tone = "", const QFont& font = scaledFont(1));
QLabel* paragraph(const QString& text = {}, const char* tone = "");
QLabel* heading(const QString& text);
QPushButton* button(const QString& text, const char* role = "");
/// Puts the text on the clipboard, and says so for a moment.
QPushButton* copyButton(const QString& accessibleName, const std::function<QString()>& text);
QFrame* frame(const char* role, QLayout* content);
/// Keeps a page from being spread thinly over a large screen.
QFrame* centred(QLayout* content, const QSize& most);
/// With a name it is a Tab stop, for content that has none and must scroll by the keyboard.
QScrollArea* scrolling(QWidget* content, const QString& accessibleName = {});
/// A flat list with column headings.
QTreeWidget* listView(const QStringList& headings, const QString& accessibleName);

QBoxLayout* row(int spacing = 8, const QMargins& margins = {});
QBoxLayout* column(int spacing = 8, const QMargins& margins = {});

/// Sets a property that the style sheet goes by, and has the widget styled again.
void restyle(QWidget* widget, const char* property, const char* value);
/// Shows the text in that tone, or hides the label if there is none.
void say(QLabel* label, const QString& text, const char* tone);

void openMessage(QWidget* parent, const QString& title, const QString& text);

/// "Purge on production", or with no server's name just the caption.
QString onServer(const QString& caption, const QString& server);
QString plainToolTip(const QString& text);
/// For buttons and menus, where & marks a shortcut.
QString plainCaption(const QString& text);

} // namespace tidemark
