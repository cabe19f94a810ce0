#include "widgets/overview/proposal_list.h"

#include "core/base/format.h"
#include "core/model/wording.h"
#include "widgets/parts/tab_order.h"

#include <QScrollArea>

#include <map>

namespace tidemark {

ProposalList::ProposalList(Requests& requests) : m_requests(requests) {
    setProperty("role", "card");
    setFixedWidth(400);
    QBoxLayout* layout = column(4, {15, 10, 7, 8});
    QBoxLayout* top = row(10, {0, 0, 8, 0});
    top->addWidget(heading(tr("Layouts that fit")), 1);
    QPushButton* decline = button(tr("Dismiss"));
    decline->setObjectName("declineProposals");
    connect(decline, &QPushButton::clicked, this, [this] {
        for (const Proposal& proposal : std::vector(m_shown))
            emit m_requests.editRulesIn(proposal.database,
                                        [text = proposal.layout.text()](Rules& rules) { rules.declined.insert(text); });
    });
    top->addWidget(decline);
    top->addWidget(m_acceptAll);
    m_acceptAll->setObjectName("acceptAllProposals");
    m_acceptAll->setAccessibleName(m_acceptAll->text());
    connect(m_acceptAll, &QPushButton::clicked, this, &ProposalList::acceptAll);
    layout->addLayout(top);
    layout->addWidget(
        plainLabel(tr("Accept only those whose versions change with a deploy."), "muted", scaledFont(0.92)));
    layout->addSpacing(4);
    layout->addWidget(scrolling(frame("", m_list)), 1);
    setLayout(layout);
}

void ProposalList::display(std::vector<Proposal> proposals, int ownDatabase) {
    setVisible(!proposals.empty());
    if (!std::ranges::equal(proposals, m_shown, {}, &Proposal::layout, &Proposal::layout))
        rebuild(proposals);
    m_shown = proposals;
    m_acceptAll->setVisible(proposals.size() > 1);
    for (std::size_t i = 0; i < proposals.size(); ++i) {
        const Preview& preview = proposals[i].preview;
        const QString catches = catchText(preview.total(), preview.exact);
        const int database = proposals[i].database;
        m_entries[i].catches->setText(database == ownDatabase ? catches
                                                              : tr("Database %1: %2").arg(database).arg(catches));
        m_entries[i].evidence->setText(proposals[i].evidence);
        const std::vector<Bytes> versions = preview.versionNames();
        m_entries[i].versions->setText(
            tr("Versions (%1): %2").arg(countText(static_cast<double>(versions.size())), versionListText(versions, 6)));
        QStringList examples;
        for (const Bytes& key : preview.total().examples)
            examples << m_entries[i].examples->fontMetrics().elidedText(printable(key), Qt::ElideMiddle, width() - 44);
        m_entries[i].examples->setText(examples.join('\n'));
    }
}

void ProposalList::acceptAll() {
    // Gathered first, since each edit may bring another list to display.
    std::map<int, std::vector<Layout>> byDatabase;
    for (const Proposal& proposal : m_shown)
        byDatabase[proposal.database].push_back(proposal.layout);
    for (const auto& [database, layouts] : byDatabase)
        emit m_requests.editRulesIn(database, accepting(layouts));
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
        const Entry& entry = m_entries.emplace_back(
            Entry{new ElidedLabel, paragraph(), paragraph(), plainLabel({}, "muted", scaledFont(0.92))});
        QBoxLayout* text = column(1);
        entry.versions->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        entry.evidence->setSizePolicy(entry.versions->sizePolicy());
        text->addWidget(entry.catches);
        text->addWidget(entry.versions);

        QPushButton* accept = button(tr("Accept"), i == 0 ? "primary" : "");
        accept->setObjectName("acceptProposal");
        accept->setAccessibleName(tr("Accept %1").arg(name->text()));
        connect(accept, &QPushButton::clicked, this, [this, i] {
            emit m_requests.editRulesIn(m_shown.at(i).database, accepting(withCompanions(m_shown.at(i), m_shown)));
        });
        QBoxLayout* line = row(10);
        line->addLayout(text, 1);
        line->addWidget(accept, 0, Qt::AlignTop);
        QBoxLayout* card = column(2);
        card->addWidget(name);
        card->addLayout(line);
        card->addWidget(entry.evidence);
        card->addWidget(entry.examples);
        m_list->addWidget(frame("", card));
    }
    m_list->addStretch();
    tabAsLaidOut(window());
}

} // namespace tidemark
