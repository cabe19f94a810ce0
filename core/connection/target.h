#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

#include <optional>

namespace tidemark {

struct Address {
    QString host;
    quint16 port = 0;

    /// "host:port"
    [[nodiscard]] QString text() const;
    [[nodiscard]] bool isLoopback() const;
    bool operator==(const Address&) const = default;
};

struct KnownReplica {
    Address address; ///< with port 0 if it announces none
    double seenAt = 0;

    bool operator==(const KnownReplica&) const = default;
};

/// The chain and the host name are verified, unless a fingerprint is pinned in their place.
struct Tls {
    bool enabled = false;
    QString caFile; ///< trusted in place of the system's authorities
    QString certificateFile;
    QString keyFile;
    QString fingerprint; ///< SHA-256, in lower-case hex
    QString serverName;  ///< to send and verify, if not the host

    bool operator==(const Tls&) const = default;
};

/// Where a server is and how to log in to it.
struct Target {
    static constexpr quint16 usualPort = 6379;

    QString name; ///< of the saved connection, if it is one
    QString host = "127.0.0.1";
    quint16 port = usualPort;
    QString socketPath; ///< if set, a Unix socket takes the place of host and port
    int database = 0;
    Bytes user;
    Bytes password;
    QString passwordCommand; ///< a shell command that prints the password, run for each connection
    QString passwordFile;    ///< or a file that holds it, read for each connection
    /// When one of those gave `password`. A node that is dialled from this one soon after tries it first.
    std::optional<double> passwordFetchedAt;
    bool readOnly = false;
    Tls tls;
    QString sshHost; ///< if set, every address is dialled from there

    /// Nodes of the same cluster, with their run ids, to try if this one is down.
    std::vector<std::pair<Address, Bytes>> otherNodes;
    /// Replicas that earlier connections saw, which its primary no longer lists if they lose their link.
    std::vector<KnownReplica> knownReplicas;

    std::vector<Address> sentinels; ///< if any, they say where the primary of `service` is
    QString service;
    Bytes sentinelUser;
    Bytes sentinelPassword;
    bool isSentinel = false; ///< this target is one of them

    /// "host:port", the socket's path, or the Sentinels' service.
    [[nodiscard]] QString address() const;
    /// The name, or the address with the database and the tunnel.
    [[nodiscard]] QString label() const;
    /// Without user or passwords.
    [[nodiscard]] QString url() const;
    /// The URL and the tunnel: where it leads.
    [[nodiscard]] QString route() const;
    /// What settings, history and secrets are filed under.
    [[nodiscard]] QString identity() const;
    /// A name stands for one database, so another is known by its address.
    [[nodiscard]] Target inDatabase(int number) const;
    /// On this machine as far as Tidemark can tell, which may be the near end of somebody else's tunnel.
    [[nodiscard]] bool isLocal() const;
    [[nodiscard]] bool fetchesPassword() const { return !passwordCommand.isEmpty() || !passwordFile.isEmpty(); }
    [[nodiscard]] bool hasPassword() const { return !password.empty() || !sentinelPassword.empty(); }
    /// Another node of the same server, with the same login, tunnel and trust.
    [[nodiscard]] Target at(const Address& node) const;

    bool operator==(const Target&) const = default;
};

} // namespace tidemark
