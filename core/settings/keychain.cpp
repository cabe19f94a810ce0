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
    // The route is part of the key, so that a password never follows a name to another server.
    Target route = target;
    route.name.clear();
    job->setKey(target.name + ' ' + route.identity());
    return job;
}

} // namespace

void readPasswords(const Target& target, QObject* context, const std::function<void(const Target&)>& done) {
    auto* job = jobFor<QKeychain::ReadPasswordJob>(target);
    QObject::connect(job, &QKeychain::Job::finished, context, [job, found = target, done]() mutable {
        if (job->error() == QKeychain::NoError) {
            const QByteArrayList passwords = job->textData().toLatin1().split(' ');
            found.password = QByteArray::fromPercentEncoding(passwords.value(0)).toStdString();
            found.sentinelPassword = QByteArray::fromPercentEncoding(passwords.value(1)).toStdString();
        }
        done(found);
    });
    job->start();
}

void storePasswords(const Target& target, QObject* context, const std::function<void(bool)>& done) {
    auto* job = jobFor<QKeychain::WritePasswordJob>(target);
    job->setTextData(QByteArray::fromStdString(target.password).toPercentEncoding() + ' ' +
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
