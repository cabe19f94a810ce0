#pragma once

#include "core/base/result.h"

#include <QNetworkAccessManager>
#include <QTimer>
#include <QUrl>

#include <deque>
#include <functional>

namespace tidemark {

/// Posts messages as Slack and Mattermost take them, one a second, from the event loop and without waiting. Its URL is
/// a secret, and is in no message.
class Webhook {
public:
    static Result<QUrl> parseUrl(const QString& text);

    /// `complain` is told of each message that is given up.
    Webhook(QUrl url, std::function<void(const QString&)> complain);

    void post(const QString& text);
    [[nodiscard]] bool isIdle() const { return m_waiting.empty(); }

private:
    void send();
    void takeAnswer(const QNetworkReply& reply);

    QUrl m_url;
    std::function<void(const QString&)> m_complain;
    std::deque<QString> m_waiting; ///< the first is being sent
    int m_attempts = 0;
    bool m_isSending = false;
    QTimer m_pause;
    QNetworkAccessManager m_network;
};

} // namespace tidemark
