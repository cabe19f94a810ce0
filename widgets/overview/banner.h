#pragma once

#include "core/monitor/dashboard.h"
#include "widgets/parts/parts.h"
#include "widgets/requests.h"

#include <QDeadlineTimer>
#include <QProgressBar>

namespace tidemark {

/// The one sentence that matters now, and the button that deals with it.
class Banner : public QFrame {
    Q_OBJECT

public:
    explicit Banner(Requests& requests);
    void display(const Dashboard& dashboard);

private:
    struct Offer {
        QString caption;
        std::function<void()> action;
    };

    Offer displayText(const Dashboard& dashboard);
    void displayReport(const Report& report);
    void setText(Severity severity, const QString& title, const QString& detail);
    void displayPurgeButton(const Dashboard& dashboard);
    Offer offerFor(Remedy remedy, const Bytes& version = {});

    Requests& m_requests;
    ElidedLabel* m_title = new ElidedLabel("", scaledFont(1.12, QFont::DemiBold));
    QLabel* m_detail = paragraph();
    QProgressBar* m_progress = new QProgressBar;
    QPushButton* m_more = button({}, "link");
    QPushButton* m_offer = button({});
    QPushButton* m_purge = button({}, "danger");
    std::function<void()> m_offered;
    std::function<void()> m_purgeAction;
    QDeadlineTimer m_unarmed;
    std::ptrdiff_t m_others = 0; ///< findings that the banner does not cover
};

} // namespace tidemark
