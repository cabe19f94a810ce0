#include "widgets/banner.h"

#include "core/base/format.h"
#include "core/health/keyspace_findings.h"
#include "core/model/wording.h"

#include <QApplication>

#include <ranges>

namespace tidemark {
namespace {

Finding summaryOf(const Dashboard& dashboard) {
    const Inventory* inventory = dashboard.inventory.get();
    if (inventory == nullptr)
        return {.title = dashboard.inventoryProblem.isEmpty() ? Banner::tr("Grouping the keys by pattern…")
                                                              : Banner::tr("The keys cannot be grouped."),
                .detail = dashboard.inventoryProblem.isEmpty() ? Banner::tr("No value is read.")
                                                               : dashboard.inventoryProblem};
    if (inventory->patterns.empty())
        return {.title = Banner::tr("The server has no keys."),
                .detail = Banner::tr("Patterns appear as soon as your application writes some.")};
    const PatternLoad total = inventory->total();
    const PatternLoad& largest = inventory->patterns.front();
    return {.title = Banner::tr("%1 keys hold %2.").arg(keyCountText(total.keys), byteCountText(total.bytes)),
            .detail = Banner::tr("The largest pattern is %1, with %2.")
                          .arg(printable(largest.pattern), byteCountText(largest.bytes))};
}

} // namespace

Banner::Banner(Requests& requests, Subject subject) : m_requests(requests), m_subject(subject) {
    setProperty("role", "banner");
    m_title->setObjectName("verdict");
    m_detail->setObjectName("verdictDetail");

    m_progress->setAccessibleName(tr("Progress of the purge"));
    m_progress->setTextVisible(false);
    m_progress->setRange(0, 1000);
    m_progress->setFixedWidth(220);

    QBoxLayout* text = column(2);
    text->addWidget(m_title);
    text->addWidget(m_detail);
    QBoxLayout* layout = row(10, {16, 9, 12, 9});
    layout->addLayout(text, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{m_progress, m_more, m_offer, m_purge})
        layout->addWidget(part);
    setLayout(layout);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    // The purge button can appear under the pointer, in time for the second half of a double click.
    connect(m_offer, &QPushButton::pressed, this,
            [this] { m_unarmed.setRemainingTime(QApplication::doubleClickInterval()); });
    connect(m_more, &QPushButton::clicked, &requests, &Requests::openFindings);
}

void Banner::display(const Dashboard& dashboard) {
    m_others = 0;
    m_offersPurge = m_subject == Subject::Server;
    m_offer->display(displayText(dashboard));
    m_more->setText(m_others == 1 ? tr("1 more finding") : tr("%1 more findings").arg(m_others));
    m_more->setVisible(m_others > 0);
    m_progress->setVisible(dashboard.purging.has_value());
    m_purge->display(m_offersPurge ? purgeOffer(dashboard, m_requests) : Offer());
    m_purge->setEnabled(dashboard.canChangeServer() && m_unarmed.hasExpired());
}

Offer Banner::displayText(const Dashboard& dashboard) {
    const Snapshot& snapshot = dashboard.snapshot;
    if (const auto& progress = dashboard.purging) {
        const bool deleting = progress->step == Progress::Step::Deleting;
        const bool waiting = progress->step == Progress::Step::AwaitingFork;
        setText(Severity::Info,
                deleting ? tr("Purging: deleting the checked keys.")
                         : tr("Purging: checking every key before anything is deleted."),
                progress->total > 0 || waiting ? progressText(*progress) : tr("Connecting"));
        m_progress->setValue(qRound(progress->ratio() * m_progress->maximum()));
        return {tr("Cancel"), [this] { emit m_requests.cancelPurge(); }};
    }
    if (const auto& report = dashboard.report) {
        displayReport(*report);
        return {tr("Dismiss"), [this] { emit m_requests.dismissReport(); }};
    }
    if (dashboard.picture() == nullptr) {
        m_unarmed.setRemainingTime(dashboard.isAmongSeveral ? QApplication::doubleClickInterval()
                                                            : 0); // on the click that opened it
        setText(Severity::Info, tr("Connecting to %1…").arg(dashboard.name),
                tr("The first figures come from a small sample of the keys."));
        return {tr("Cancel"), [this] { emit m_requests.leave(); }};
    }
    if (dashboard.stale) {
        setText(snapshot.gaveUp ? Severity::Critical : Severity::Warning,
                snapshot.gaveUp ? tr("The connection is lost, and these figures are stale.")
                                : tr("These figures are stale. Reconnecting…"),
                snapshot.trouble.value_or(tr("The server is slow to answer.")));
        return {tr("Change connection…"), [this] { emit m_requests.chooseServer(); }};
    }
    return displayFindings(dashboard);
}

Offer Banner::displayFindings(const Dashboard& dashboard) {
    const std::vector<Topic> topics = topicsOf(dashboard.findings);
    Topic told{headlineOf(*dashboard.picture(), dashboard.findings)};
    m_offersPurge = m_offersPurge || told.lead.severity == Severity::Critical;
    if (const auto first = std::ranges::find_if(dashboard.findings, isAboutKeyspace); !m_offersPurge)
        told.lead = first != dashboard.findings.end() ? *first : summaryOf(dashboard);
    for (const Topic& topic : topics) {
        if (BytesView(topic.lead.id) == told.lead.id)
            told = topic;
        else
            ++m_others;
    }
    const bool proposed = std::ranges::count(told.others, Remedy::ReviewLayouts, &Finding::remedy) > 0;
    setText(told.lead.severity, told.lead.title,
            proposed ? told.lead.detail + ' ' +
                           tr("The versions were found by a proposed layout: you see what would go first.")
                     : told.lead.detail);
    const bool isHere = m_subject == Subject::Keyspace && told.lead.remedy == Remedy::OpenKeyspace;
    return isHere ? Offer() : offerFor(told.lead, dashboard, m_requests);
}

void Banner::displayReport(const Report& report) {
    QStringList detail{report.why, report.detail()};
    if (report.end == Report::End::Done && !report.spared.empty())
        detail << tr("Spared %1: %2.").arg(report.spared.front().name, report.spared.front().reason);
    detail << report.heldBack;
    detail.removeAll(QString());
    const bool failed = report.end == Report::End::Failed;
    const bool clean = report.end == Report::End::Done && report.spared.empty() && report.heldBack.isEmpty();
    const Severity severity = clean ? Severity::Ok : Severity::Warning;
    setText(failed ? Severity::Critical : severity, report.title(),
            detail.empty() ? tr("The server is as it was.") : detail.join(' '));
}

void Banner::setText(Severity severity, const QString& title, const QString& detail) {
    restyle(this, "tone", severityId(severity));
    say(m_title, title, severityId(severity));
    m_detail->setText(detail);
    setAccessibleName(title);
    setAccessibleDescription(detail);
}

} // namespace tidemark
