#include "widgets/dialogs/layout_dialog.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/near_miss.h"
#include "core/layout/presets.h"
#include "core/model/wording.h"

#include <QHeaderView>
#include <QMenu>
#include <QTreeWidget>

#include <ranges>

namespace tidemark {
namespace {

std::vector<Bytes> linesOf(const QPlainTextEdit* box) {
    std::vector<Bytes> lines;
    for (const QString& line : box->toPlainText().split('\n'))
        if (!line.trimmed().isEmpty())
            lines.push_back(line.trimmed().toStdString());
    return lines;
}

QString textOf(const auto& items, const auto& bytesOf) {
    QStringList lines;
    for (const auto& item : items)
        lines << QString::fromStdString(std::invoke(bytesOf, item));
    return lines.join('\n');
}

QLabel* captionFor(QPlainTextEdit* box, const QString& caption, const QString& placeholder) {
    box->setFont(codeFont());
    box->setTabChangesFocus(true);
    box->setLineWrapMode(QPlainTextEdit::NoWrap);
    box->setPlaceholderText(placeholder);
    box->setAccessibleName(QString(caption).remove('&'));
    box->setFixedHeight(3 * box->fontMetrics().lineSpacing() + 22);
    QLabel* label = plainLabel(caption);
    label->setBuddy(box);
    return label;
}

QString findsText(const Preview& preview) {
    const QString versions = countText(static_cast<double>(preview.versions.size()));
    if (preview.scopes > 1)
        return LayoutDialog::tr("This finds %1 versions in %2 scopes.")
            .arg(versions, countText(static_cast<double>(preview.scopes)));
    return preview.versions.size() == 1 ? LayoutDialog::tr("This finds 1 version.")
                                        : LayoutDialog::tr("This finds %1 versions.").arg(versions);
}

} // namespace

LayoutDialog::LayoutDialog(QWidget* parent, Requests& requests, const Dashboard& dashboard)
    : Dialog(parent, tr("Layout"), tr("&Accept layout"), "primary"),
      m_sample(dashboard.picture() != nullptr ? dashboard.picture()->keyspace.sample : KeyspaceFacts().sample),
      m_scheme(dashboard.rules.scheme), m_accepted(dashboard.rules.accepted) {
    m_layouts->setObjectName("layouts");
    m_status->setObjectName("layoutStatus");
    m_status->setMinimumHeight(2 * fontMetrics().lineSpacing());
    m_status->setAlignment(Qt::AlignBottom);
    m_layouts->setPlainText(textOf(m_scheme.layouts, &Layout::text));
    m_layouts->moveCursor(QTextCursor::End);
    m_keeps->setPlainText(textOf(m_scheme.keepGlobs, std::identity()));
    m_catch->setTextElideMode(Qt::ElideMiddle);
    m_catch->header()->setSectionResizeMode(2, QHeaderView::Stretch);
    m_catch->header()->setMaximumSectionSize(-1);
    m_keepWords->setChecked(m_scheme.keepWords);

    auto* editors = new QGridLayout;
    editors->setHorizontalSpacing(16);
    editors->addWidget(captionFor(m_layouts, tr("&Layouts, one to a line"), printable(Layout::usualText)), 0, 0);
    editors->addWidget(m_layouts, 1, 0);
    std::vector<Proposal> found = dashboard.proposals;
    std::erase_if(found, [&](const Proposal& proposal) { return proposal.database != dashboard.database; });
    editors->addWidget(makeSuggestions(found), 2, 0, Qt::AlignLeft);
    editors->addWidget(
        captionFor(m_keeps, tr("Never delete &keys that match"), tr("a glob to a line, such as *:cart:*")), 0, 1);
    editors->addWidget(m_keeps, 1, 1);
    editors->addWidget(m_keepWords, 2, 1);

    body()->addWidget(heading(tr("Where is the version in your keys?")));
    body()->addWidget(
        paragraph(tr("{key} matches anything. {version} matches v42, 1.4.2, a date or a git hash; for other "
                     "shapes write {version:int}, :hex, :hex32, :semver, :21 or :any. {scope} marks a site, pool or "
                     "template that has versions of its own."),
                  "muted"));
    body()->addLayout(editors);
    body()->addWidget(m_status);
    body()->addWidget(m_catch, 1);
    resize(900, 540);
    m_layouts->setFocus();

    connect(m_layouts, &QPlainTextEdit::textChanged, this, &LayoutDialog::refresh);
    connect(m_keeps, &QPlainTextEdit::textChanged, this, &LayoutDialog::refresh);
    connect(m_keepWords, &QCheckBox::toggled, this, &LayoutDialog::refresh);
    connect(this, &QDialog::accepted, &requests, [this, &requests] {
        emit requests.editRules([scheme = m_scheme](Rules& rules) {
            rules.scheme = {scheme.layouts, scheme.keepGlobs, scheme.keepWords, rules.scheme.pointerKeys};
            rules.accepted = true;
        });
    });
    refresh();
}

QPushButton* LayoutDialog::makeSuggestions(const std::vector<Proposal>& proposals) {
    QPushButton* opener = button(proposals.empty() ? tr("&Presets") : tr("Found in your keys, and &presets"), "menu");
    auto* menu = new QMenu(opener);
    for (const Proposal& proposal : proposals) {
        const QString caption =
            printable(proposal.layout.text()) + '\t' + versionListText(proposal.preview.versionNames(), 2);
        menu->addAction(plainCaption(caption), this,
                        [this, layouts = withCompanions(proposal, proposals)] { addLayouts(layouts); });
    }
    menu->addSeparator();
    for (const Preset& preset : presets()) {
        menu->addAction(Tr::tr(preset.name), this, [this, preset] {
            m_layouts->setPlainText(preset.layouts);
            if (!m_keeps->toPlainText().contains(preset.keepGlobs))
                m_keeps->appendPlainText(preset.keepGlobs);
        });
    }
    opener->setMenu(menu);
    return opener;
}

void LayoutDialog::addLayouts(const std::vector<Layout>& layouts) {
    const bool onlyTheDefault = !m_accepted && linesOf(m_layouts) == std::vector{Bytes(Layout::usualText)};
    std::vector<Bytes> lines = onlyTheDefault ? std::vector<Bytes>() : linesOf(m_layouts);
    for (const Layout& layout : layouts)
        if (!std::ranges::contains(lines, layout.text()))
            lines.push_back(layout.text());
    m_layouts->setPlainText(textOf(lines, std::identity()));
    m_layouts->moveCursor(QTextCursor::End);
}

Result<Scheme> LayoutDialog::typedScheme() const {
    Scheme scheme{.layouts = {},
                  .keepGlobs = linesOf(m_keeps),
                  .keepWords = m_keepWords->isChecked(),
                  .pointerKeys = m_scheme.pointerKeys};
    std::vector<Bytes> lines = linesOf(m_layouts);
    lines.resize(std::max<std::size_t>(1, lines.size()));
    for (const Bytes& line : lines) {
        const auto layout = Layout::parse(line);
        if (!layout)
            return error(layout.error());
        scheme.layouts.push_back(*layout);
    }
    return scheme;
}

void LayoutDialog::refresh() {
    const auto scheme = typedScheme();
    confirmButton()->setEnabled(scheme.has_value());
    m_catch->clear();
    if (!scheme) {
        say(m_status, scheme.error(), "critical");
        return;
    }
    m_scheme = *scheme;
    displayCatch(m_scheme);
}

void LayoutDialog::displayCatch(const Scheme& scheme) {
    constexpr std::size_t mostRows = 200;
    const Preview preview = previewOf(scheme, *m_sample);
    const auto addRow = [&](const QString& name, const Preview::Catch& caught, bool strong) {
        if (caught.keys == 0)
            return;
        auto* item = new QTreeWidgetItem(
            m_catch,
            {name, catchText(caught, preview.exact),
             printableList(caught.examples.front().size() > 24 ? std::vector{caught.examples.front()} : caught.examples)
                 .right(400)});
        item->setFont(0, scaledFont(1, strong ? QFont::DemiBold : QFont::Normal));
        item->setFont(2, codeFont());
        item->setToolTip(2, plainToolTip(item->text(2)));
    };
    for (const Preview::Catch& version : preview.versions | std::views::take(mostRows))
        addRow(version.scope.empty() ? printable(version.version)
                                     : tr("%1 in %2").arg(versionText(version.version), versionText(version.scope)),
               version, true);
    if (preview.versions.size() > mostRows)
        new QTreeWidgetItem(m_catch, {tr("and %1 more").arg(preview.versions.size() - mostRows)});
    addRow(tr("Kept"), preview.kept, false);
    addRow(tr("Other keys"), preview.other, false);

    const QString count = countText(static_cast<double>(preview.versions.size()));
    if (const auto miss = findNearMiss(scheme, *m_sample))
        say(m_status,
            tr("Many keys fit, except that %1 does not look like a version. If it is one, write %2.")
                .arg(printable(miss->example), printable(miss->layout.text())),
            "warning");
    else if (preview.likeIds)
        say(m_status, tr("This finds %1 versions with few keys each, which looks like ids and not deploys.").arg(count),
            "critical");
    else if (preview.versions.empty())
        say(m_status,
            m_sample->empty() ? tr("There are no keys to try it on yet.")
                              : tr("This catches none of the sampled keys."),
            "warning");
    else
        say(m_status,
            findsText(preview) + ' ' +
                tr("Accept it only if these change with a deploy: a tenant or a user who has left looks just like a "
                   "dead generation."),
            "");
}

} // namespace tidemark
