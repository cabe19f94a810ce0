#include "widgets/parts/parts.h"

#include "core/base/tr.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QHelpEvent>
#include <QMessageBox>
#include <QPainter>
#include <QScrollArea>
#include <QStyle>
#include <QTimer>
#include <QToolTip>
#include <QTreeWidget>

namespace tidemark {
namespace {

template <typename Label>
Label* asPlain(Label* label, const char* tone, const QFont& font) {
    label->setTextFormat(Qt::PlainText);
    label->setProperty("tone", tone);
    label->setFont(font);
    return label;
}

QBoxLayout* box(QBoxLayout::Direction direction, int spacing, const QMargins& margins) {
    auto* layout = new QBoxLayout(direction);
    layout->setSpacing(spacing);
    layout->setContentsMargins(margins);
    return layout;
}

} // namespace

ElidedLabel::ElidedLabel(const char* tone, const QFont& font) {
    asPlain(this, tone, font);
}

bool ElidedLabel::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || sizeHint().width() <= width())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainToolTip(text()), this);
    return true;
}

void ElidedLabel::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setPen(palette().windowText().color());
    // Of a list of facts, the last ones go whole.
    QString shown = text();
    while (shown.contains(" · ") && fontMetrics().horizontalAdvance(shown) > contentsRect().width())
        shown.truncate(shown.lastIndexOf(" · "));
    painter.drawText(contentsRect(), static_cast<int>(alignment()),
                     fontMetrics().elidedText(shown, Qt::ElideRight, contentsRect().width() + 1));
}

QIcon applicationIcon() {
    return QIcon(":/resources/icon.png");
}

QIcon swatchOf(const QString& colour) {
    QPixmap swatch(10, 10);
    swatch.fill(colour.isEmpty() ? theme().line : Theme::connectionColour(colour));
    return swatch;
}

QIcon dotOf(const QColor& colour) {
    QPixmap pixmap(48, 48);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(QRectF(6, 11, 26, 26));
    painter.end();
    return pixmap;
}

QLabel* plainLabel(const QString& text, const char* tone, const QFont& font) {
    QLabel* label = asPlain(new QLabel, tone, font);
    label->setText(text);
    return label;
}

QLabel* paragraph(const QString& text, const char* tone) {
    QLabel* label = plainLabel(text, tone);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    return label;
}

QLabel* heading(const QString& text) {
    return plainLabel(text, "", scaledFont(1.08, QFont::DemiBold));
}

QPushButton* button(const QString& text, const char* role) {
    auto* made = new QPushButton(text);
    made->setProperty("role", role);
    made->setAutoDefault(false);
    made->setFocusPolicy(Qt::TabFocus);
    return made;
}

QPushButton* copyButton(const QString& accessibleName, const std::function<QString()>& text) {
    QPushButton* copy = button(Tr::tr("Copy"), "link");
    copy->setAccessibleName(accessibleName);
    QObject::connect(copy, &QPushButton::clicked, [text, copy] {
        QApplication::clipboard()->setText(text());
        copy->setText(Tr::tr("Copied"));
        QTimer::singleShot(1500, copy, [copy] { copy->setText(Tr::tr("Copy")); });
    });
    return copy;
}

QFrame* frame(const char* role, QLayout* content) {
    auto* made = new QFrame;
    made->setProperty("role", role);
    made->setLayout(content);
    return made;
}

QFrame* centred(QLayout* content, const QSize& most) {
    QFrame* inner = frame("", content);
    inner->setMaximumSize(most);
    auto* grid = new QGridLayout;
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(inner, 0, 1);
    // The margins get only what the content cannot take.
    constexpr int nearlyAll = 10'000;
    for (const int column : {0, 1, 2})
        grid->setColumnStretch(column, column == 1 ? nearlyAll : 1);
    grid->setRowStretch(0, nearlyAll);
    grid->setRowStretch(1, 1);
    return frame("", grid);
}

QScrollArea* scrolling(QWidget* content, const QString& accessibleName) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setWidget(content);
    area->setAccessibleName(accessibleName);
    area->setProperty("role", "stop");
    area->setFocusPolicy(accessibleName.isEmpty() ? Qt::NoFocus : Qt::StrongFocus);
    area->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    return area;
}

QTreeWidget* listView(const QStringList& headings, const QString& accessibleName) {
    auto* list = new QTreeWidget;
    list->setHeaderLabels(headings);
    list->setAccessibleName(accessibleName);
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->setProperty("role", "framed");
    list->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list->header()->setMaximumSectionSize(360);
    list->header()->setSectionsMovable(false);
    list->setTextElideMode(Qt::ElideRight);
    return list;
}

QBoxLayout* row(int spacing, const QMargins& margins) {
    return box(QBoxLayout::LeftToRight, spacing, margins);
}

QBoxLayout* column(int spacing, const QMargins& margins) {
    return box(QBoxLayout::TopToBottom, spacing, margins);
}

void restyle(QWidget* widget, const char* property, const char* value) {
    if (widget->property(property).toString() == value)
        return;
    widget->setProperty(property, value);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
    widget->update();
}

void say(QLabel* label, const QString& text, const char* tone) {
    label->setText(text);
    restyle(label, "tone", tone);
    label->setVisible(!text.isEmpty());
}

void openMessage(QWidget* parent, const QString& title, const QString& text) {
    auto* message = new QMessageBox(QMessageBox::NoIcon, title, text, QMessageBox::Ok, parent);
    message->setIconPixmap(applicationIcon().pixmap(QSize(48, 48), parent->devicePixelRatioF()));
    message->setTextFormat(Qt::PlainText);
    message->setAttribute(Qt::WA_DeleteOnClose);
    message->open();
}

QString onServer(const QString& caption, const QString& server) {
    return server.isEmpty()
               ? caption
               : Tr::tr("%1 on %2").arg(caption, QFontMetrics(scaledFont(1)).elidedText(server, Qt::ElideMiddle, 160));
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : "<qt>" + text.toHtmlEscaped().replace('\n', "<br>") + "</qt>";
}

QString plainCaption(const QString& text) {
    return QString(text).replace('&', "&&");
}

} // namespace tidemark
