#include "widgets/overview/proposal_list.h"

#include "core/base/format.h"
#include "core/model/wording.h"
#include "widgets/parts/tab_order.h"

#include <QScrollArea>

namespace tidemark {

ProposalList::ProposalList(Requests& requests) : m_requests(requests) {
    setProperty("role", "card");
    setFixedWidth(400);
    QBoxLayout* layout = column(4, {15, 10, 7, 8});
    layout->addWidget(heading(tr("Layouts that fit your keys")));
    layout->addWidget(
        plainLabel(tr("Accept one only if its versions change with a deploy."), "muted", scaledFont(0.92)));
    layout->addSpacing(4);
    layout->addWidget(scrolling(frame("", m_list)), 1);
    setLayout(layout);
}

void ProposalList::display(const std::vector<Proposal>& proposals) {
    if (!std::ranges::equal(proposals, m_shown, {}, &Proposal::layout, &Proposal::layout))
        rebuild(proposals);
    m_shown = proposals;
    for (std::size_t i = 0; i < proposals.size(); ++i) {
        const Preview& preview = proposals[i].preview;
        m_entries[i].catches->setText(catchText(preview.total(), preview.exact));
        m_entries[i].versions->setText(tr("Versions (%1): %2")
                                           .arg(countText(static_cast<double>(preview.versions.size())),
                                                versionListText(preview.versionNames(), 6)));
        QStringList examples;
        for (const Bytes& key : preview.total().examples)
            examples << m_entries[i].examples->fontMetrics().elidedText(printable(key), Qt::ElideMiddle, width() - 44);
        m_entries[i].examples->setText(examples.join('\n'));
    }
}

void ProposalList::rebuild(const std::vector<Proposal>& proposals) {
    while (const std::unique_ptr<QLayoutItem> item{m_list->takeAt(0)})
        if (item->widget() != nullptr) {
            item->widget()->hide();
            item->widget()->deleteLater();
        }
    m_entries.clear();
    for (std::size_t i = 0; i < proposals.size(); ++i) {
        QFont strong = codeFont();
        strong.setBold(true);
        auto* name = new ElidedLabel("", strong);
        name->setText(printable(proposals[i].layout.text()));
        const Entry& entry =
            m_entries.emplace_back(Entry{new ElidedLabel, paragraph(), plainLabel({}, "muted", scaledFont(0.92))});
        QBoxLayout* text = column(1);
        entry.versions->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        text->addWidget(entry.catches);
        text->addWidget(entry.versions);

        QPushButton* accept = button(tr("Accept"), i == 0 ? "primary" : "");
        accept->setObjectName("acceptProposal");
        accept->setAccessibleName(tr("Accept %1").arg(name->text()));
        connect(accept, &QPushButton::clicked, this, [this, i] {
            emit m_requests.editRules([layouts = withCompanions(m_shown.at(i), m_shown)](Rules& rules) {
                rules.scheme.layouts = layouts;
                rules.accepted = true;
            });
        });
        QBoxLayout* line = row(10);
        line->addLayout(text, 1);
        line->addWidget(accept, 0, Qt::AlignTop);
        QBoxLayout* card = column(2);
        card->addWidget(name);
        card->addLayout(line);
        card->addWidget(entry.examples);
        m_list->addWidget(frame("", card));
    }
    m_list->addStretch();
    tabAsLaidOut(window());
}

} // namespace tidemark
