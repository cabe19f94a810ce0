#include "widgets/dialogs/review_dialog.h"

#include "core/base/format.h"
#include "core/layout/pattern.h"
#include "core/model/wording.h"
#include "core/verdict/compose.h"
#include "core/verdict/policy.h"
#include "widgets/dialogs/ttl_question.h"

#include <QHeaderView>
#include <QScrollArea>
#include <QTreeWidget>

#include <ranges>

namespace tidemark {
namespace {

Bytes exampleOf(const Generation& generation) {
    return generation.measure.names && !generation.measure.names->empty() ? generation.measure.names->front() : Bytes();
}

QWidget* listOf(const Picture& picture, const Layout& layout, const Plan& plain, const Plan& afterYes) {
    constexpr int mostRows = 200;
    constexpr int mostInView = 8;
    QTreeWidget* list =
        listView({ReviewDialog::tr("Generation"), ReviewDialog::tr("Keys"), ReviewDialog::tr("Memory"),
                  ReviewDialog::tr("Last used"), ReviewDialog::tr("What happens"), ReviewDialog::tr("Example key")},
                 ReviewDialog::tr("Generations under %1").arg(printable(layout.text())));
    const std::set<GenerationId> going = plain.ids();
    const std::set<GenerationId> asked = afterYes.ids();
    int left = 0;
    for (const Generation& generation : picture.generations) {
        if (generation.id.family.layout != layout.text() || (list->topLevelItemCount() == mostRows && ++left > 0))
            continue;
        const Verdict& verdict = generation.verdict;
        const QString why = verdict.successor ? ReviewDialog::tr("replaced by %1").arg(versionText(*verdict.successor))
                                              : verdict.reason.section(';', 0, 0);
        QString fate =
            ReviewDialog::tr("Stays: %1").arg(verdict.state == State::Current ? ReviewDialog::tr("current") : why);
        if (asked.contains(generation.id))
            fate = (going.contains(generation.id) ? ReviewDialog::tr("Goes: %1")
                                                  : ReviewDialog::tr("Goes if ticked below: %1"))
                       .arg(why);
        auto* item = new QTreeWidgetItem(list, {generation.name, keyCountText(generation.measure.keys),
                                                byteCountText(generation.measure.bytes), lastUsedText(verdict), fate,
                                                printable(discreetName(exampleOf(generation)))});
        item->setForeground(4, asked.contains(generation.id) ? theme().danger : theme().good);
        item->setFont(5, codeFont());
        item->setToolTip(4, plainToolTip(verdict.reason));
        item->setToolTip(5, plainToolTip(ReviewDialog::tr("Patterns: %1").arg(patternsText(generation))));
    }
    if (left > 0)
        new QTreeWidgetItem(list, {ReviewDialog::tr("and %1 more").arg(countText(left))});
    list->header()->setSectionResizeMode(5, QHeaderView::Stretch);
    list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->ensurePolished();
    list->setFixedHeight(list->header()->sizeHint().height() +
                         std::min(list->topLevelItemCount(), mostInView) * list->sizeHintForRow(0) + 4);
    return list;
}

} // namespace

ReviewDialog::ReviewDialog(QWidget* parent, Requests& requests, const Dashboard& dashboard, Order order)
    : Dialog(parent, tr("Review and purge"), {}, "danger"), m_order(std::move(order)) {
    const Picture& whole = *dashboard.picture();
    QBoxLayout* cards = column(10);
    for (const Picture* there : whole.parts()) {
        const Picture& picture = *there;
        const int database = picture.keyspace.database;
        if (picture.rules.accepted)
            continue;
        const Order here =
            m_order.database.value_or(dashboard.database) == database
                ? m_order
                : Order{.only = m_order.names.empty() ? std::nullopt : std::optional(std::set<GenerationId>())};
        const Picture answered = withAnswer(picture, picture.rules.scheme.layouts);
        for (const Layout& layout : picture.rules.scheme.layouts) {
            Entry entry{database, layout, planUnder(layout, picture, here), planUnder(layout, answered, here)};
            for (const Generation& generation : picture.generations)
                if (generation.id.family.layout == layout.text())
                    entry.examples.push_back(exampleOf(generation));
            if (entry.examples.empty())
                continue;
            const auto proposal = std::ranges::find_if(dashboard.proposals, [&](const Proposal& found) {
                return found.database == database && found.layout == layout;
            });
            cards->addWidget(makeCard(m_entries.emplace_back(std::move(entry)), picture,
                                      proposal == dashboard.proposals.end() ? QString() : proposal->evidence,
                                      whole.home != nullptr));
        }
    }
    cards->addStretch();
    QFrame* content = frame("", cards);
    const bool keepsByWord = std::ranges::all_of(
        m_entries, [&](const Entry& entry) { return whole.of(entry.database).rules.scheme.keepWords; });
    body()->addWidget(heading(tr("Do these versions change with a deploy?")));
    body()->addWidget(
        paragraph(tr("Tidemark found these layouts in your keys. Untick any whose versions are tenants or ids, because "
                     "a tenant who has left looks just like an old deploy. Every key is checked before it goes.") +
                      (keepsByWord ? ' ' + tr("Keys that are named as sessions, locks or queues stay.") : QString()),
                  "muted"));
    body()->addWidget(scrolling(content), 1);
    body()->addWidget(m_problem);
    m_problem->setObjectName("reviewProblem");
    resize(std::min(1080, parent->width() - 24), std::min(content->sizeHint().height() + 190, parent->height() - 24));
    refresh();
    connect(this, &QDialog::accepted, &requests, [this, &requests] { carryOut(requests); });
}

QWidget* ReviewDialog::makeCard(Entry& entry, const Picture& picture, const QString& evidence,
                                bool namesDatabase) const {
    entry.accept = new QCheckBox(plainCaption(printable(entry.layout.text())));
    entry.accept->setObjectName("acceptLayout");
    QFont strong = codeFont();
    strong.setBold(true);
    entry.accept->setFont(strong);
    entry.accept->setChecked(true);
    QBoxLayout* top = row(12);
    top->addWidget(entry.accept);
    top->addWidget(plainLabel(namesDatabase ? tr("in database %1").arg(entry.database) : QString(), "muted"), 1);
    QBoxLayout* card = column(5, {14, 10, 14, 12});
    card->addLayout(top);
    if (!evidence.isEmpty())
        card->addWidget(paragraph(evidence, "muted"));
    card->addWidget(listOf(picture, entry.layout, entry.plain, entry.afterYes));
    if (entry.plain.unansweredKeys >= 1) {
        entry.isCache = new QCheckBox(
            tr("Yes, they are only a cache. If they are deleted, my application rebuilds them and nothing is lost."));
        entry.isCache->setObjectName("isCache");
        card->addWidget(
            paragraph(ttlQuestionText(keysInQuestion(picture, {entry.database, entry.layout.text()}, entry.afterYes)),
                      "warning"));
        card->addWidget(entry.isCache);
        connect(entry.isCache, &QCheckBox::toggled, this, &ReviewDialog::refresh);
        connect(entry.accept, &QCheckBox::toggled, entry.isCache, &QWidget::setEnabled);
    }
    connect(entry.accept, &QCheckBox::toggled, this, &ReviewDialog::refresh);
    return frame("card", card);
}

void ReviewDialog::refresh() {
    double keys = 0;
    double bytes = 0;
    bool accepts = false;
    bool overlaps = false;
    QString problem;
    for (const Entry& entry : m_entries) {
        if (!entry.accept->isChecked())
            continue;
        accepts = true;
        keys += entry.plan().keys();
        bytes += entry.plan().heldBytes();
        problem = entry.plan().refusal.value_or(problem);
        for (const Entry& other : m_entries) {
            if (other.database == entry.database && !other.accept->isChecked() &&
                std::ranges::any_of(other.examples,
                                    [&](const Bytes& key) { return entry.layout.match(key).has_value(); })) {
                overlaps = true;
                problem =
                    tr("%1 would catch the keys of %2 too. Untick both, or write a narrower layout in the editor.")
                        .arg(printable(entry.layout.text()), printable(other.layout.text()));
            }
        }
    }
    say(m_problem, problem, "critical");
    confirmButton()->setEnabled(!overlaps);
    restyle(confirmButton(), "role", keys >= 1 ? "danger" : "primary");
    if (keys >= 1)
        confirmButton()->setText(namingTheServer(tr("Accept and purge %1").arg(keysText(keys))) +
                                 (bytes > 0 ? " · " + sizeText(bytes) : QString()));
    else
        confirmButton()->setText(accepts ? tr("Accept, and delete nothing now") : tr("Do not propose these again"));
}

void ReviewDialog::carryOut(Requests& requests) const {
    struct Choice {
        std::vector<Layout> accepted;
        std::set<Bytes> declined;
        std::set<Bytes> cache;
    };
    std::map<int, Choice> choices;
    Order order = m_order;
    order.only.emplace();
    for (const Entry& entry : m_entries) {
        Choice& choice = choices[entry.database];
        if (!entry.accept->isChecked()) {
            choice.declined.insert(entry.layout.text());
            continue;
        }
        choice.accepted.push_back(entry.layout);
        if (entry.isCache != nullptr && entry.isCache->isChecked())
            choice.cache.insert(entry.layout.text());
        order.only->merge(entry.plan().ids());
    }
    std::map<int, RulesEdit> edits;
    for (const auto& entry : choices) {
        edits[entry.first] = [choice = entry.second](Rules& rules) {
            if (!choice.accepted.empty())
                accepting(choice.accepted)(rules);
            rules.declined.insert(choice.declined.begin(), choice.declined.end());
            rules.cacheWithoutTtl.insert(choice.cache.begin(), choice.cache.end());
        };
    }
    emit requests.acceptAndPurge(edits, order);
}

} // namespace tidemark
