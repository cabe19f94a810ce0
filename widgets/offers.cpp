#include "widgets/offers.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/model/wording.h"
#include "widgets/parts/parts.h"

#include <ranges>

namespace tidemark {
namespace {

QString purgeCaption(const Dashboard& dashboard) {
    const std::vector<Generation>& dead = dashboard.picture()->plan.doomed;
    const QString caption = dead.size() == 1
                                ? Tr::tr("Purge 1 dead generation")
                                : Tr::tr("Purge %1 dead generations").arg(countText(static_cast<double>(dead.size())));
    std::set<int> databases;
    for (const Generation& generation : dead)
        databases.insert(generation.id.family.database);
    if (databases.size() > 1)
        return Tr::tr("%1 in %2 databases").arg(caption, QString::number(databases.size()));
    return databases.contains(dashboard.database)
               ? caption
               : Tr::tr("%1 in database %2").arg(caption, QString::number(*databases.begin()));
}

QString planToolTip(const Dashboard& dashboard) {
    const QString does = dashboard.isCheckedAhead ? Tr::tr("Every key has been checked already. Deletes:")
                                                  : Tr::tr("Checks every key, then deletes:");
    QStringList lines{dashboard.readOnly ? Tr::tr("This connection is read-only.") : does};
    for (const Generation& generation : dashboard.picture()->plan.doomed | std::views::take(8)) {
        const QStringList row = planRow(generation);
        lines << Tr::tr("%1 %2: %3 keys, last used %4, %5 with no TTL; %6; %7")
                     .arg(row[0], row[1], row[2], row[4], row[5], row[6], row[7]);
    }
    return lines.join('\n');
}

} // namespace

Offer offerFor(const Finding& finding, const Dashboard& dashboard, Requests& requests) {
    const auto edit = [&requests](const RulesEdit& change) {
        return [&requests, change] { emit requests.editRules(change); };
    };
    const auto ask = [&requests](void (Requests::*signal)()) {
        return [&requests, signal] { emit(requests.*signal)(); };
    };
    const Plan& plan = dashboard.picture()->plan;
    const bool reviewed = plan.hold == Plan::Hold::Acceptance; // the review asks about keys with no TTL too
    switch (finding.remedy) {
    case Remedy::ChooseDeployed:
        return {Tr::tr("Which version is deployed?"), ask(&Requests::askWhichIsDeployed)};
    case Remedy::Purge:
    case Remedy::AnswerOnTtl:
        if (plan.heldBack.empty() || reviewed)
            break;
        return {Tr::tr("Review keys with no TTL…"), [&requests] { emit requests.askAboutTtl(std::nullopt); }};
    case Remedy::OpenSizing:
        return {Tr::tr("Work out maxmemory"), ask(&Requests::openSizing)};
    case Remedy::TypeLimit:
        return {Tr::tr("Set the limit…"), ask(&Requests::openRules)};
    case Remedy::EditLayout:
        return {Tr::tr("Edit the layout…"), ask(&Requests::openLayoutEditor)};
    case Remedy::IgnoreReplicas:
        return {Tr::tr("My application does not read from replicas"),
                edit([](Rules& rules) { rules.ignoreReplicas = true; })};
    case Remedy::ForgetCurrent:
        return {Tr::tr("Go by use instead"),
                edit([version = finding.version](Rules& rules) { rules.current.erase(version); })};
    case Remedy::ReviewLayouts:
        return {Tr::tr("Review the layouts…"), [&requests] { emit requests.reviewLayouts({}); }};
    case Remedy::OpenKeyspace:
        return {Tr::tr("See where the memory is"), ask(&Requests::openKeyspace)};
    case Remedy::Sweep:
        return {
            Tr::tr("Sweep %1…")
                .arg(QFontMetrics(scaledFont(1)).elidedText(printable(finding.order.sweep.glob), Qt::ElideMiddle, 170)),
            [&requests, order = finding.order] { emit requests.confirmSweep(order); }, "primary"};
    case Remedy::None:
    case Remedy::PurgeAllBut:
        break;
    }
    return {};
}

Offer purgeOffer(const Dashboard& dashboard, Requests& requests) {
    const Picture* picture = dashboard.picture();
    const bool outdated =
        dashboard.lagsBehindPurge() ||
        (dashboard.report && dashboard.report->end == Report::End::Done && !dashboard.report->purged.empty());
    if (picture == nullptr || dashboard.purging || dashboard.stale || outdated)
        return {};
    const Plan& plan = picture->plan;
    double bytes = plan.heldBytes();
    const auto sized = [&bytes](const QString& caption) {
        return bytes > 0 ? caption + " · " + sizeText(bytes) : caption;
    };
    if (plan.hold == Plan::Hold::Acceptance && (!plan.doomed.empty() || !plan.heldBack.empty())) {
        for (const Generation& generation : plan.heldBack)
            bytes += generation.measure.byteCount() - generation.heldBytes;
        return {sized(Tr::tr("Review and purge")) + "…", [&requests] { emit requests.reviewLayouts({}); }, "danger",
                Tr::tr("Shows the proposed layouts and what would go, and asks before it deletes.")};
    }
    if (!plan.doomed.empty())
        return {sized(onServer(purgeCaption(dashboard), dashboard.isAmongSeveral ? dashboard.name : QString())),
                [&requests, seen = dashboard.snapshot.picture] { emit requests.purge({.only = seen->plan.ids()}); },
                "danger", planToolTip(dashboard)};
    const auto cold = std::ranges::find(dashboard.findings, Remedy::PurgeAllBut, &Finding::remedy);
    if (cold == dashboard.findings.end())
        return {};
    return {Tr::tr("Purge all but %1…").arg(picture->of(dashboard.database).named(cold->version)->name),
            [&requests, name = cold->version] { emit requests.confirmPurge({Order::Kind::AllBut, {name}}); }, "danger",
            cold->message()};
}

OfferButton::OfferButton(const QString& objectName) {
    setObjectName(objectName);
    setAutoDefault(false);
    setFocusPolicy(Qt::TabFocus);
    hide();
    // The action is copied, because carrying it out replaces it.
    connect(this, &QPushButton::clicked, this, [this] { std::invoke(std::function(m_action)); });
}

void OfferButton::display(Offer offer) {
    m_action = std::move(offer.action);
    setVisible(m_action != nullptr);
    setText(plainCaption(offer.caption));
    setToolTip(plainToolTip(offer.toolTip));
    restyle(this, "role", offer.role);
}

} // namespace tidemark
