#pragma once

#include "core/base/failure.h"
#include "core/base/tr.h"
#include "core/connection/target.h"

namespace tidemark {

/// What a person could supply to get past a failure.
struct WayIn {
    QString untrustedFingerprint;
    bool wantsPassword = false;
    bool forSentinel = false;
};

/// A failure while connecting, which knows the step that it happened at.
class LinkFailure : public Failure {
public:
    enum class Step { Tunnel, Sentinel, Reach, Tls, Login };

    LinkFailure(const Target& target, Step step, const QString& sentence, Kind kind = Kind::Fault, WayIn wayIn = {})
        : Failure(sentence, kind), m_step(target.isSentinel && step != Step::Tunnel ? Step::Sentinel : step),
          m_wayIn(std::move(wayIn)) {}

    [[nodiscard]] Step step() const { return m_step; }
    [[nodiscard]] const WayIn& wayIn() const { return m_wayIn; }

private:
    Step m_step;
    WayIn m_wayIn;
};

/// The other end closed a link that was open.
class HangUp : public LinkFailure {
public:
    using LinkFailure::LinkFailure;
};

/// The target as the subject of a sentence.
inline QString subjectOf(const Target& target) {
    return target.isSentinel ? Tr::tr("The Sentinel at %1").arg(target.address()) : target.address();
}

} // namespace tidemark
