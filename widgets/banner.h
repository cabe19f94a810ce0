#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/offers.h"
#include "widgets/parts/parts.h"
#include "widgets/requests.h"

#include <QDeadlineTimer>
#include <QProgressBar>

namespace tidemark {

/// The one sentence that matters now, and the button that deals with it.
class Banner : public QFrame {
    Q_OBJECT

public:
    /// On the keyspace's page it tells of that, unless something is critical.
    enum class Subject { Server, Keyspace };

    Banner(Requests& requests, Subject subject);
    void display(const Dashboard& dashboard);

private:
    Offer displayText(const Dashboard& dashboard);
    void displayReport(const Report& report);
    void setText(Severity severity, const QString& title, const QString& detail);
    Offer displayFindings(const Dashboard& dashboard);

    Requests& m_requests;
    Subject m_subject;
    bool m_offersPurge = true;
    ElidedLabel* m_title = new ElidedLabel("", scaledFont(1.12, QFont::DemiBold));
    QLabel* m_detail = paragraph();
    QProgressBar* m_progress = new QProgressBar;
    QPushButton* m_more = button({}, "link");
    OfferButton* m_offer = new OfferButton("offer");
    OfferButton* m_purge = new OfferButton("purge");
    QDeadlineTimer m_unarmed;
    std::ptrdiff_t m_others = 0; ///< findings that the banner does not cover
};

} // namespace tidemark
