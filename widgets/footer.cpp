#include "widgets/footer.h"

#include "core/base/format.h"
#include "core/base/wait.h"
#include "core/model/wording.h"

namespace tidemark {

Footer::Footer() {
    QBoxLayout* layout = row(16, {16, 5, 16, 5});
    layout->addWidget(m_server, 1);
    layout->addWidget(m_confirmation);
    layout->addWidget(m_freshness);
    setLayout(layout);
    m_confirmationTimer.setSingleShot(true);
    m_confirmationTimer.callOnTimeout(m_confirmation, &QLabel::clear);
}

void Footer::confirm(const QString& sentence) {
    m_confirmation->setText(sentence);
    m_confirmationTimer.start(std::chrono::seconds(4));
}

void Footer::display(const Dashboard& dashboard) {
    const Picture* picture = dashboard.picture();
    QStringList facts;
    if (picture != nullptr)
        facts << serverText(*picture) << tr("quiet period %1").arg(durationText(dashboard.rules.quietSeconds));
    if (dashboard.readOnly)
        facts << tr("read-only");
    const bool notice = !dashboard.notice.isEmpty();
    m_server->setText(notice ? dashboard.notice : facts.join(" · "));
    restyle(m_server, "tone", notice ? "warning" : "muted");
    if (picture == nullptr)
        say(m_freshness, "Tidemark " TIDEMARK_VERSION, "muted");
    else if (dashboard.stale)
        say(m_freshness,
            tr("stale: last updated %1").arg(agoText(std::max(2.0, unixNow() - dashboard.snapshot.unixTime))),
            "warning");
    else
        say(m_freshness, tr("live"), "muted");
}

} // namespace tidemark
