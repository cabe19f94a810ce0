#include "widgets/findings_page.h"

#include "widgets/parts/tab_order.h"

namespace tidemark {

FindingsPage::FindingsPage() {
    m_list->addStretch();
    setWidget(centred(m_list, {1400, QWIDGETSIZE_MAX}));
    setAccessibleName(tr("Findings"));
    setWidgetResizable(true);
}

void FindingsPage::addCard() {
    Card card{
        .title = paragraph(), .id = plainLabel({}, "muted", codeFont()), .detail = paragraph(), .fix = paragraph()};
    card.title->setFont(scaledFont(1.05, QFont::DemiBold));
    card.fix->setFont(codeFont());
    card.fix->setObjectName("fix");
    QBoxLayout* header = row(12);
    header->addWidget(card.title, 1);
    header->addWidget(card.id, 0, Qt::AlignTop);
    QBoxLayout* fix = row(12, {10, 5, 4, 5});
    fix->addWidget(card.fix, 1);
    fix->addWidget(copyButton(tr("Copy the fix"), [label = card.fix] { return label->text(); }), 0, Qt::AlignTop);
    card.fixRow = frame("well", fix);
    QBoxLayout* layout = column(5, {16, 11, 16, 12});
    layout->addLayout(header);
    layout->addWidget(card.detail);
    layout->addWidget(card.fixRow);
    card.frame = frame("card", layout);
    m_list->insertWidget(m_list->count() - 1, card.frame);
    m_cards.push_back(card);
    tabAsLaidOut(window());
}

void FindingsPage::display(const std::vector<Finding>& findings) {
    while (m_cards.size() < findings.size())
        addCard();
    for (std::size_t i = 0; i < m_cards.size(); ++i) {
        const Card& card = m_cards[i];
        card.frame->setVisible(i < findings.size());
        if (i >= findings.size())
            continue;
        const Finding& finding = findings[i];
        say(card.title, finding.title, severityId(finding.severity));
        card.id->setText(std::array{tr("ok"), tr("info"), tr("warning"), tr("critical")}.at(
                             static_cast<std::size_t>(finding.severity)) +
                         " · " + finding.id);
        card.detail->setText(finding.detail);
        card.fix->setText(finding.fix);
        card.fixRow->setVisible(!finding.fix.isEmpty());
    }
}

} // namespace tidemark
