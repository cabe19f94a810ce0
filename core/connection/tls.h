#pragma once

#include "core/connection/link_failure.h"

class QSslSocket;

namespace tidemark {

/// Starts the handshake on a connected socket, with the target's trust and client certificate. Throws LinkFailure.
void startHandshake(QSslSocket& socket, const Target& target);

/// Once the handshake has ended, well or badly: throws unless the peer is the one that the target trusts.
void verifyHandshake(const QSslSocket& socket, const Target& target);

} // namespace tidemark
