#include "widgets/findings_page.h"

#include "widgets/parts/tab_order.h"

#include <utility>

namespace tidemark {

FindingsPage::FindingsPage(Requests& requests) : m_requests(requests) {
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
    QBoxLayout* body = row(12);
    body->addWidget(card.detail, 1, Qt::AlignTop);
    body->addWidget(card.offer, 0, Qt::AlignTop);
    body->addWidget(card.purge, 0, Qt::AlignTop);
    layout->addLayout(body);
    layout->addWidget(card.fixRow);
    card.frame = frame("card", layout);
    m_list->insertWidget(m_list->count() - 1, card.frame);
    m_cards.push_back(card);
    tabAsLaidOut(window());
}

void FindingsPage::display(const Dashboard& dashboard) {
    const std::vector<Topic> topics =
        topicsOf(dashboard.findings.empty() ? std::vector{headlineOf(*dashboard.picture(), {})} : dashboard.findings);
    while (m_cards.size() < topics.size())
        addCard();
    for (std::size_t i = 0; i < m_cards.size(); ++i) {
        m_cards[i].frame->setVisible(i < topics.size());
        if (i < topics.size())
            displayCard(m_cards[i], topics[i], dashboard);
    }
}

void FindingsPage::displayCard(const Card& card, const Topic& topic, const Dashboard& dashboard) {
    const Finding& lead = topic.lead;
    QStringList ids{lead.id};
    QString fix = lead.fix;
    for (const Finding& other : topic.others) {
        ids << other.id;
        fix = fix.isEmpty() || (other.remedy == Remedy::Sweep && !other.fix.isEmpty()) ? other.fix : fix;
    }
    say(card.title, lead.title, severityId(lead.severity));
    card.id->setText(
        std::array{tr("ok"), tr("info"), tr("warning"), tr("critical")}.at(std::to_underlying(lead.severity)) + " · " +
        lead.id);
    card.id->setToolTip(ids.join(", "));
    card.detail->setText(topic.detail());
    card.fix->setText(fix);
    card.fixRow->setVisible(!fix.isEmpty());
    card.offer->display(offerFor(lead, dashboard, m_requests));
    const bool purges =
        lead.remedy == Remedy::Purge || lead.remedy == Remedy::PurgeAllBut ||
        (lead.remedy == Remedy::AnswerOnTtl && dashboard.picture()->plan.hold == Plan::Hold::Acceptance);
    card.purge->display(purges ? purgeOffer(dashboard, m_requests) : Offer());
    card.purge->setEnabled(dashboard.canChangeServer());
}

} // namespace tidemark
