#include "app/cli/webhook.h"

#include "core/base/tr.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QMetaEnum>
#include <QNetworkReply>

namespace tidemark {

Result<QUrl> Webhook::parseUrl(const QString& text) {
    QUrl url(text.trimmed(), QUrl::StrictMode);
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "https" && url.scheme() != "http"))
        return error(Tr::tr("TIDEMARK_WEBHOOK is not a URL: it must start with https://, with no quotes around it."));
    return url;
}

Webhook::Webhook(QUrl url, std::function<void(const QString&)> complain)
    : m_url(std::move(url)), m_complain(std::move(complain)) {
    m_pause.setSingleShot(true);
    m_pause.setTimerType(Qt::PreciseTimer);
    m_pause.callOnTimeout([this] { send(); });
}

void Webhook::post(const QString& text) {
    constexpr std::size_t mostWaiting = 100;
    constexpr qsizetype longest = 3000;
    if (m_waiting.size() >= mostWaiting) {
        m_waiting.erase(m_waiting.begin() + 1);
        m_complain(Tr::tr("An old alert was dropped, because the webhook is not taking them."));
    }
    // Cut between words, so that nothing is left of one that was set as code.
    m_waiting.push_back(text.size() > longest ? text.left(text.lastIndexOf(' ', longest)) : text);
    send();
}

void Webhook::send() {
    constexpr int patienceMillis = 10'000;
    if (m_waiting.empty() || m_isSending || m_pause.isActive())
        return;
    m_isSending = true;
    QNetworkRequest request(m_url);
    request.setHeader(QNetworkRequest::ContentTypeHeader, "application/json");
    request.setAttribute(QNetworkRequest::RedirectPolicyAttribute, QNetworkRequest::ManualRedirectPolicy);
    QNetworkReply* reply =
        m_network.post(request, QJsonDocument(QJsonObject{{"text", m_waiting.front()}}).toJson(QJsonDocument::Compact));
    reply->setReadBufferSize(64 << 10);
    QTimer::singleShot(patienceMillis, reply, &QNetworkReply::abort);
    QObject::connect(reply, &QNetworkReply::finished, &m_pause, [this, reply] {
        takeAnswer(*reply);
        reply->deleteLater();
    });
}

void Webhook::takeAnswer(const QNetworkReply& reply) {
    constexpr int mostAttempts = 6;
    constexpr int tooManyRequests = 429;
    constexpr int longestPause = 600;
    const int status = reply.attribute(QNetworkRequest::HttpStatusCodeAttribute).toInt();
    // One that got no answer in time may have been posted, and must not be posted twice.
    const bool mayPass = status == tooManyRequests || status / 100 == 5 ||
                         reply.error() == QNetworkReply::ConnectionRefusedError ||
                         reply.error() == QNetworkReply::HostNotFoundError;
    const bool again = mayPass && ++m_attempts < mostAttempts;
    if (!again) {
        if (status / 100 != 2) // Qt's own wording has the URL in it
            m_complain(Tr::tr("An alert did not reach the webhook (%1).")
                           .arg(status > 0
                                    ? QString("HTTP %1").arg(status)
                                    : QMetaEnum::fromType<QNetworkReply::NetworkError>().valueToKey(reply.error())));
        m_waiting.pop_front();
        m_attempts = 0;
    }
    m_isSending = false;
    m_pause.start(
        std::chrono::seconds(std::clamp(reply.rawHeader("Retry-After").toInt(), 1 << m_attempts, longestPause)));
}

} // namespace tidemark
