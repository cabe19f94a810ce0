#include "widgets/overview/banner.h"

#include "core/base/format.h"
#include "core/model/wording.h"

#include <QApplication>

#include <ranges>

namespace tidemark {

Banner::Banner(Requests& requests) : m_requests(requests) {
    setProperty("role", "banner");
    m_title->setObjectName("verdict");
    m_detail->setObjectName("verdictDetail");
    m_purge->setObjectName("purge");
    m_offer->setObjectName("offer");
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

    // The actions are copied, because carrying one out replaces it.
    connect(m_offer, &QPushButton::clicked, this, [this] {
        // The purge button can appear under the pointer, in time for the second half of a double click.
        m_unarmed.setRemainingTime(QApplication::doubleClickInterval());
        std::invoke(std::function(m_offered));
    });
    connect(m_purge, &QPushButton::clicked, this, [this] { std::invoke(std::function(m_purgeAction)); });
    connect(m_more, &QPushButton::clicked, &requests, &Requests::openFindings);
}

void Banner::display(const Dashboard& dashboard) {
    m_others = 0;
    const Offer offer = displayText(dashboard);
    m_offered = offer.action;
    m_offer->setText(offer.caption);
    m_offer->setVisible(offer.action != nullptr);
    m_more->setText(tr("%1 more").arg(m_others));
    m_more->setVisible(m_others > 0);
    m_progress->setVisible(dashboard.purging.has_value());
    displayPurgeButton(dashboard);
}

Banner::Offer Banner::displayText(const Dashboard& dashboard) {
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
        setText(Severity::Info, tr("Connecting to %1…").arg(dashboard.name),
                tr("The first figures come from a small sample of the keys."));
        return {tr("Cancel"), [this] { emit m_requests.leave(); }};
    }
    if (dashboard.stale) {
        setText(snapshot.gaveUp ? Severity::Critical : Severity::Warning,
                snapshot.gaveUp ? tr("The connection is lost, and these figures are stale.")
                                : tr("These figures are stale. Reconnecting…"),
                snapshot.trouble.value_or(tr("The server is slow to answer.")));
        return {tr("Change connection…"), [this] { emit m_requests.leave(); }};
    }
    const Finding headline = headlineOf(*dashboard.picture(), dashboard.findings);
    setText(headline.severity, headline.title, headline.detail);
    m_others = std::ranges::count_if(dashboard.findings, [&](const Finding& finding) {
        return finding.title != headline.title && (finding.remedy != headline.remedy || finding.remedy == Remedy::None);
    });
    if (headline.remedy == Remedy::Purge && !dashboard.picture()->plan.heldBack.empty() &&
        dashboard.picture()->plan.hold != Plan::Hold::Acceptance)
        return offerFor(Remedy::AnswerOnTtl);
    return offerFor(headline.remedy, headline.version);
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

void Banner::displayPurgeButton(const Dashboard& dashboard) {
    const Picture* picture = dashboard.picture();
    const std::span<const Generation> dead = picture != nullptr ? picture->plan.doomed : std::span<const Generation>();
    const auto cold = std::ranges::find(dashboard.findings, Remedy::PurgeAllBut, &Finding::remedy);
    const bool offers = picture != nullptr && (!dead.empty() || cold != dashboard.findings.end());
    // Until the next picture, the one on screen is older than what the purge has learnt.
    const bool outdated =
        dashboard.report && (dashboard.snapshot.unixTime < dashboard.report->unixTime ||
                             (dashboard.report->end == Report::End::Done && !dashboard.report->purged.empty()));
    m_purge->setVisible(offers && !dashboard.purging && !dashboard.stale && !outdated);
    if (!offers)
        return;
    m_purge->setEnabled(dashboard.canChangeServer() && m_unarmed.hasExpired());
    if (picture->plan.hold == Plan::Hold::Acceptance && !dashboard.readOnly) {
        m_purge->setText(tr("Review the layout to purge…"));
        m_purge->setToolTip(
            plainToolTip(tr("Purging is armed once you have seen what the layout catches, and accepted it.")));
        restyle(m_purge, "role", "primary");
        m_purgeAction = [this] { emit m_requests.openLayoutEditor(); };
        return;
    }
    restyle(m_purge, "role", "danger");
    if (dead.empty()) {
        m_purge->setText(
            plainCaption(tr("Purge all but %1…").arg(picture->of(dashboard.database).named(cold->version)->name)));
        m_purge->setToolTip(plainToolTip(cold->message()));
        m_purgeAction = [this, name = cold->version] { emit m_requests.confirmPurge({Order::Kind::AllBut, {name}}); };
        return;
    }
    const double bytes = picture->plan.bytes().value_or(0);
    QString caption = dead.size() == 1
                          ? tr("Purge 1 dead generation")
                          : tr("Purge %1 dead generations").arg(countText(static_cast<double>(dead.size())));
    std::set<int> databases;
    for (const Generation& generation : dead)
        databases.insert(generation.id.family.database);
    if (databases.size() > 1)
        caption = tr("%1 in %2 databases").arg(caption, QString::number(databases.size()));
    else if (!databases.contains(dashboard.database))
        caption = tr("%1 in database %2").arg(caption, QString::number(*databases.begin()));
    m_purge->setText(bytes > 0 ? caption + " · " + sizeText(bytes) : caption);
    QStringList plan{dashboard.readOnly ? tr("This connection is read-only.") : tr("Checks every key, then deletes:")};
    for (const Generation& generation : picture->plan.doomed | std::views::take(8)) {
        const QStringList row = planRow(generation);
        plan << tr("%1 %2: %3 keys, last used %4, %5 with no TTL; %6; %7")
                    .arg(row[0], row[1], row[2], row[4], row[5], row[6], row[7]);
    }
    m_purge->setToolTip(plainToolTip(plan.join('\n')));
    m_purgeAction = [this, seen = dashboard.snapshot.picture] { emit m_requests.purge({.only = seen->plan.ids()}); };
}

Banner::Offer Banner::offerFor(Remedy remedy, const Bytes& version) {
    const auto edit = [this](const RulesEdit& change) { return [this, change] { emit m_requests.editRules(change); }; };
    switch (remedy) {
    case Remedy::ChooseDeployed:
        return {tr("Which version is deployed?"), [this] { emit m_requests.askWhichIsDeployed(); }};
    case Remedy::AnswerOnTtl:
        return {tr("Review keys with no TTL…"), [this] { emit m_requests.askAboutTtl(std::nullopt); }};
    case Remedy::OpenSizing:
        return {tr("Work out maxmemory"), [this] { emit m_requests.openSizing(); }};
    case Remedy::TypeLimit:
        return {tr("Set the limit…"), [this] { emit m_requests.openRules(); }};
    case Remedy::EditLayout:
        return {tr("Edit the layout…"), [this] { emit m_requests.openLayoutEditor(); }};
    case Remedy::IgnoreReplicas:
        return {tr("My application does not read from replicas"),
                edit([](Rules& rules) { rules.ignoreReplicas = true; })};
    case Remedy::ForgetCurrent:
        return {tr("Go by use instead"), edit([version](Rules& rules) { rules.current.erase(version); })};
    case Remedy::None:
    case Remedy::Purge:
    case Remedy::PurgeAllBut:
        break;
    }
    return {};
}

} // namespace tidemark
