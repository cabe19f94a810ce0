#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/requests.h"

#include <QPushButton>

namespace tidemark {

/// A button's worth of something that the window can do.
struct Offer {
    QString caption;
    std::function<void()> action; ///< null if there is nothing to offer
    const char* role = "";
    QString toolTip;
};

/// What deals with the finding, short of the purge that is always on offer.
Offer offerFor(const Finding& finding, const Dashboard& dashboard, Requests& requests);
/// The purge of what is dead, or under LFU of what is cold, by way of a review if its layout is only proposed.
Offer purgeOffer(const Dashboard& dashboard, Requests& requests);

/// Shows an offer, and is hidden while there is none.
class OfferButton : public QPushButton {
public:
    explicit OfferButton(const QString& objectName);
    void display(Offer offer);

private:
    std::function<void()> m_action;
};

} // namespace tidemark
