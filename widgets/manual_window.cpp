#include "widgets/manual_window.h"

#include "widgets/parts/parts.h"

#include <QAbstractTextDocumentLayout>
#include <QFile>
#include <QListWidget>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBrowser>
#include <QTextTable>

namespace tidemark {
namespace {

class ManualPage : public QTextBrowser {
public:
    /// The pictures are wider than this window.
    QVariant loadResource(int type, const QUrl& name) override {
        if (type != QTextDocument::ImageResource)
            return QTextBrowser::loadResource(type, name);
        QImage image = QImage(":/docs/images/" + name.fileName())
                           .scaledToWidth(qRound(660 * devicePixelRatioF()), Qt::SmoothTransformation);
        image.setDevicePixelRatio(devicePixelRatioF());
        return image;
    }

    /// Qt's Markdown leaves headings and tables cramped.
    void loosen() {
        for (QTextBlock block = document()->begin().next(); block.isValid(); block = block.next()) {
            QTextBlockFormat format = block.blockFormat();
            format.setTopMargin(format.headingLevel() > 0 ? 18 : format.topMargin());
            QTextCursor(block).setBlockFormat(format);
        }
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setCellPadding(5);
                format.setCellSpacing(0);
                format.setBorderCollapse(false);
                format.setBorder(0.5);
                format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
                format.setBorderBrush(theme().tint(theme().muted, 0.38));
                format.setTopMargin(8);
                format.setBottomMargin(8);
                table->setFormat(format);
            }
        }
    }

    /// Qt's Markdown gives headings no anchors.
    void scrollToHeading(const QString& anchor) {
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next())
            if (block.blockFormat().headingLevel() > 0 &&
                block.text().toLower().remove('?').replace(' ', '-') == anchor)
                verticalScrollBar()->setValue(qRound(document()->documentLayout()->blockBoundingRect(block).top()));
    }
};

} // namespace

ManualWindow::ManualWindow(QWidget* parent) : QWidget(parent, Qt::Window) {
    setWindowTitle(tr("Tidemark manual"));
    auto* topics = new QListWidget;
    topics->setAccessibleName(tr("Topics"));
    topics->setFixedWidth(230);
    topics->ensurePolished(); // or the rows are laid out without their padding
    auto* page = new ManualPage;
    page->setAccessibleName(tr("Manual page"));
    page->document()->setDocumentMargin(18);

    QList<QUrl> pages;
    for (const char* name : {"dashboard", "layouts", "purging", "keyspace", "sizing", "connecting", "findings",
                             "unattended", "command-line"}) {
        pages << QUrl(QString("qrc:/docs/%1.md").arg(name));
        if (QFile file(':' + pages.back().path()); file.open(QIODevice::ReadOnly))
            topics->addItem(file.readLine().mid(1).trimmed());
    }
    connect(topics, &QListWidget::currentRowChanged, page,
            [page, pages](int topic) { page->setSource(pages.value(topic)); });
    connect(page, &QTextBrowser::sourceChanged, topics, [page, pages, topics](const QUrl& source) {
        page->loosen();
        page->scrollToHeading(source.fragment());
        const QSignalBlocker quiet(topics);
        topics->setCurrentRow(static_cast<int>(pages.indexOf(QUrl("qrc:/docs/" + source.fileName()))));
    });
    topics->setCurrentRow(0);

    QBoxLayout* layout = row(0);
    layout->addWidget(topics);
    layout->addWidget(page, 1);
    setLayout(layout);
    resize(960, 600);
    for (const auto key : {QKeySequence::Cancel, QKeySequence::Close})
        new QShortcut(key, this, this, &QWidget::close);
}

} // namespace tidemark
