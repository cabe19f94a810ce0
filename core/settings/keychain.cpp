#include "core/settings/keychain.h"

#include <QTimer>

#ifdef TIDEMARK_KEYCHAIN
#include <qt6keychain/keychain.h>
#endif

namespace tidemark {

#ifdef TIDEMARK_KEYCHAIN

namespace {

template <typename Job>
Job* jobFor(const Target& target) {
    auto* job = new Job("Tidemark"); // deletes itself
    job->setKey(target.name);
    return job;
}

/// Stored with the passwords, so that they never follow a name to another server.
QByteArray routeOf(const Target& target) {
    return target.route().toUtf8().toPercentEncoding();
}

} // namespace

void readPasswords(const Target& target, QObject* context, const std::function<void(const Target&)>& done) {
    auto* job = jobFor<QKeychain::ReadPasswordJob>(target);
    QObject::connect(job, &QKeychain::Job::finished, context, [job, found = target, done]() mutable {
        const QByteArrayList parts = job->textData().toLatin1().split(' ');
        for (int i = 1; const auto password : {&Target::password, &Target::sentinelPassword}) {
            if (parts.front() == routeOf(found) && (found.*password).empty())
                found.*password = QByteArray::fromPercentEncoding(parts.value(i)).toStdString();
            ++i;
        }
        done(found);
    });
    job->start();
}

void storePasswords(const Target& target, QObject* context, const std::function<void(bool)>& done) {
    auto* job = jobFor<QKeychain::WritePasswordJob>(target);
    job->setTextData(routeOf(target) + ' ' + QByteArray::fromStdString(target.password).toPercentEncoding() + ' ' +
                     QByteArray::fromStdString(target.sentinelPassword).toPercentEncoding());
    QObject::connect(job, &QKeychain::Job::finished, context,
                     [job, done] { done(job->error() == QKeychain::NoError); });
    job->start();
}

void erasePasswords(const Target& target) {
    jobFor<QKeychain::DeletePasswordJob>(target)->start();
}

#else

void readPasswords(const Target& target, QObject* context, const std::function<void(const Target&)>& done) {
    QTimer::singleShot(0, context, [target, done] { done(target); });
}

void storePasswords(const Target& /*target*/, QObject* context, const std::function<void(bool)>& done) {
    QTimer::singleShot(0, context, [done] { done(false); });
}

void erasePasswords(const Target& /*target*/) {}

#endif

} // namespace tidemark
