#include "core/sizing/new_limit.h"

#include "core/base/failure.h"
#include "core/base/format.h"
#include "core/base/log.h"
#include "core/base/tr.h"
#include "core/sizing/config_lines.h"

#include <QRegularExpression>

namespace tidemark {
namespace {

/// Empty if the limit is now in the node's config file, and otherwise why it is not.
std::optional<QString> saveLimit(Node& node, bool save) {
    if (!node.info().hasConfigFile)
        return Tr::tr("the server was started without a config file");
    if (!save)
        return Tr::tr("the config file was left alone");
    // A rewrite copies --loadmodule into the file, and a server that loads a module twice does not start.
    static const QRegularExpression notBuiltIn("module:name=(?!vectorset,|lua,)");
    if (const Reply modules = node.connection().ask({"INFO", "modules"});
        printable(modules.text()).contains(notBuiltIn))
        return Tr::tr("rewriting the config file of a server with modules can stop it from starting; add \"%1\" there "
                      "yourself")
            .arg(redisConfLines(node.info().maxMemory.value_or(0)));
    const Reply reply = node.connection().ask({"CONFIG", "REWRITE"});
    if (reply.isError())
        return Tr::tr("the config file could not be rewritten (%1)").arg(printable(reply.text().substr(0, 200)));
    return std::nullopt;
}

std::optional<QString> objectionOf(const ServerInfo& node, std::int64_t bytes) {
    const QString wanted = sizeText(static_cast<double>(bytes));
    if (!node.usedMemory)
        return Tr::tr(
            "The server does not report its used memory, so a new limit cannot be checked: set it at your provider.");
    if (bytes <= *node.usedMemory)
        return Tr::tr(
                   "%1 is below the %2 in use, so the server would %3 at once: purge first, or choose a higher limit.")
            .arg(wanted, sizeText(static_cast<double>(*node.usedMemory)),
                 node.hasKeysToEvict() ? Tr::tr("evict keys") : Tr::tr("refuse writes"));
    if (node.hostMemory && bytes > *node.hostMemory)
        return Tr::tr("%1 is more than the host's %2 of RAM, so the server would swap or be killed: choose a lower "
                      "limit, or a larger host.")
            .arg(wanted, sizeText(static_cast<double>(*node.hostMemory)));
    return std::nullopt;
}

} // namespace

std::optional<QString> objectionToLimit(const std::vector<ServerInfo>& primaries, std::int64_t bytes) {
    for (const ServerInfo& node : primaries)
        if (const auto objection = objectionOf(node, bytes))
            return primaries.size() > 1 ? node.address + ": " + *objection : *objection;
    return std::nullopt;
}

QString limitText(std::optional<std::int64_t> maxMemory) {
    if (!maxMemory)
        return Tr::tr("unknown");
    return *maxMemory == 0 ? Tr::tr("no limit") : sizeText(static_cast<double>(*maxMemory));
}

LimitChange applyLimit(Server& server, std::int64_t bytes, bool save) {
    LimitChange change{.before = server.primaries().front().maxMemory, .wanted = bytes};
    const auto end = [&](LimitChange::Outcome outcome, const QString& message) {
        change.outcome = outcome;
        change.message = message;
        qCInfo(logTidemark).noquote() << server.target().label() << message;
        return change;
    };
    if (const auto gap = server.gap())
        return end(LimitChange::Outcome::Refused, Tr::tr("The limit was not changed, because %1.").arg(*gap));
    if (const auto objection = objectionToLimit(server.primaries(), bytes))
        return end(LimitChange::Outcome::Refused, *objection);

    const QString wanted = sizeText(static_cast<double>(bytes));
    std::optional<QString> unsaved;
    for (const Shard& shard : server.shards()) {
        Node& node = *shard.primary;
        const Reply reply = node.connection().ask({"CONFIG", "SET", "maxmemory", std::to_string(bytes)});
        if (reply.isDenial())
            return end(
                LimitChange::Outcome::Denied,
                Tr::tr("The server does not allow CONFIG SET, as is usual on managed services. At your provider, "
                       "choose a node size or plan with at least %1 of usable memory; on your own server, "
                       "set maxmemory in redis.conf.")
                    .arg(wanted));
        if (reply.isError())
            reply.fail("CONFIG SET");
        node.readInfo();
        if (node.info().maxMemory != bytes)
            throw Failure(Tr::tr("The server accepted the new limit but reports %1: set it at your provider.")
                              .arg(limitText(node.info().maxMemory)));
        if (const auto why = saveLimit(node, save))
            unsaved = why;
    }
    const QString step = (server.shards().size() > 1 ? Tr::tr("maxmemory went from %1 to %2 on each primary.")
                                                     : Tr::tr("maxmemory went from %1 to %2."))
                             .arg(limitText(change.before), wanted);
    const QString replicas =
        server.info().replicas.empty() ? QString() : ' ' + Tr::tr("Replicas do not inherit it: set it on each.");
    if (unsaved)
        return end(LimitChange::Outcome::Unsaved,
                   Tr::tr("Applied, not saved: %1 It lasts until a restart, because %2.").arg(step, *unsaved) +
                       replicas);
    return end(LimitChange::Outcome::Saved, Tr::tr("Applied and saved: %1 It is in the config file. An include or a "
                                                   "command-line option can still override it at the next start.")
                                                    .arg(step) +
                                                replicas);
}

} // namespace tidemark
