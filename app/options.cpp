#include "app/options.h"

#include "core/base/parse.h"
#include "core/base/tr.h"
#include "core/connection/target_url.h"
#include "core/settings/store.h"

#include <CLI/CLI.hpp>
#include <QFileInfo>
#include <QRegularExpression>

namespace tidemark {
namespace {

QString text(const std::optional<Bytes>& value) {
    return QString::fromStdString(value.value_or(""));
}

/// A .env file saved on Windows leaves a carriage return in each value.
Bytes passwordIn(const char* variable) {
    const QByteArray value = qgetenv(variable);
    return (value.endsWith('\r') ? value.chopped(1) : value).toStdString();
}

/// An unset shell variable, as in "--pin $PIN --dry-run" or "--pin=$PIN --dry-run", makes the next option the value.
CLI::Validator notAnOptionOf(const CLI::App& command) {
    return {[&command](const Bytes& value) {
                const Bytes name = value.substr(0, value.find('='));
                if (!name.starts_with('-') || command.get_option_no_throw(name) == nullptr)
                    return Bytes();
                return Tr::tr("there is no value before %1, as when a shell variable is not set")
                    .arg(printable(name))
                    .toStdString();
            },
            ""};
}

Result<void> readScheme(const SharedOptions& options, Rules& rules) {
    if (!options.layouts.empty()) {
        rules.scheme.layouts.clear();
        rules.accepted = true;
    }
    for (const Bytes& word : options.layouts) {
        const auto layout = Layout::parse(word);
        if (!layout)
            return error(layout.error());
        if (!std::ranges::contains(rules.scheme.layouts, *layout))
            rules.scheme.layouts.push_back(*layout);
    }
    for (const Bytes& glob : options.keeps) {
        if (trimmed(glob).empty())
            return error(emptyValueText("--keep"));
        rules.scheme.keepGlobs.emplace_back(trimmed(glob));
    }
    if (options.currentKey) {
        rules.scheme.setPointerKey(Bytes(trimmed(*options.currentKey)));
        if (rules.scheme.pointerKeys.empty())
            return error(emptyValueText("--current-key"));
    }
    for (const Layout& layout : options.withoutTtl ? rules.scheme.layouts : std::vector<Layout>())
        rules.cacheWithoutTtl.insert(layout.text());
    rules.scheme.keepWords = rules.scheme.keepWords && !options.noKeepWords;
    return {};
}

Result<void> readVersions(const SharedOptions& options, Rules& rules) {
    const auto current = versionsFrom("--current", options.currents);
    const auto pinned = versionsFrom("--pin", options.pins);
    if (!current || !pinned)
        return error(current ? pinned.error() : current.error());
    if (!current->empty())
        rules.current = *current;
    rules.pinned.insert(pinned->begin(), pinned->end());
    return {};
}

} // namespace

QString emptyValueText(const char* option) {
    return Tr::tr("%1 is empty: check that the shell variable in it is set.").arg(option);
}

Result<std::set<Bytes>> versionsFrom(const char* option, const std::vector<Bytes>& typed) {
    std::set<Bytes> versions;
    for (const Bytes& word : typed) {
        if (trimmed(word).empty())
            return error(emptyValueText(option));
        versions.emplace(trimmed(word));
    }
    return versions;
}

Result<Target> SharedOptions::routed(const Target& plain) const {
    for (const auto& [option, value] : {std::pair{"--ssh", ssh},
                                        {"--cacert", caFile},
                                        {"--cert", certificateFile},
                                        {"--key", keyFile},
                                        {"--fingerprint", fingerprint},
                                        {"--password-command", passwordCommand},
                                        {"--password-file", passwordFile}})
        if (value && trimmed(*value).empty())
            return error(emptyValueText(option));
    return withRoute(plain, {text(ssh), text(caFile), text(certificateFile), text(keyFile), text(fingerprint)})
        .transform([this](Target reached) {
            if (passwordCommand || passwordFile) {
                reached.passwordCommand = text(passwordCommand);
                reached.passwordFile = passwordFile ? QFileInfo(text(passwordFile)).absoluteFilePath() : QString();
            }
            reached.readOnly = reached.readOnly || readOnly;
            return reached;
        });
}

Result<SavedConnection> SharedOptions::connection() const {
    const auto saved = SettingsStore().connections();
    // A bare word may be a name in the unreadable file, and must not be dialled as a host.
    if (!saved && !text(target).contains(QRegularExpression("[:./]")))
        return error(saved.error());
    SavedConnection chosen;
    for (const SavedConnection& candidate : saved.value_or(std::vector<SavedConnection>()))
        if (candidate.target.name == text(target).simplified())
            chosen = candidate;
    if (!chosen.target.name.isEmpty() && ssh && text(ssh) != chosen.target.sshHost)
        return error(Tr::tr("Through another tunnel, a saved connection could be another server: give its address in "
                            "place of its name."));
    return (chosen.target.name.isEmpty() ? parseTarget(text(target)) : chosen.target)
        .and_then([this](const Target& parsed) { return routed(parsed); })
        .transform([&](const Target& reached) {
            chosen.target = reached;
            chosen.target.readOnly = SettingsStore().isReadOnly(reached);
            if (chosen.inKeychain) // the environment's may be meant for another server
                return chosen;
            if (reached.password.empty())
                chosen.target.password = passwordIn("REDISCLI_AUTH");
            if (reached.sentinelPassword.empty())
                chosen.target.sentinelPassword = passwordIn("TIDEMARK_SENTINEL_AUTH");
            return chosen;
        });
}

Result<Rules> SharedOptions::over(Rules saved) const {
    saved.ignoreReplicas = saved.ignoreReplicas || ignoreReplicas;
    for (const Result<void>& step : {readScheme(*this, saved), readVersions(*this, saved),
                                     readOption("--keep-previous", keepPrevious, parseCount, saved.keepPrevious),
                                     readOption("--quiet-for", quietFor, parseDuration, saved.quietSeconds),
                                     readOption("--limit", limit, parseLimit, saved.limit),
                                     readOption("--red-line", redLine, parsePercent, saved.redLine)})
        if (!step)
            return error(step.error());
    saved.keepPrevious = std::min(saved.keepPrevious, Scheme::mostVersions);
    return saved;
}

CLI::Option* addTarget(CLI::App& command, SharedOptions& options) {
    return addTextOption(
        command, "TARGET", options.target, "",
        Help::tr("A saved connection's name, host:port, or a redis://, rediss://, unix:// or redis+sentinel:// URL. "
                 "REDISCLI_AUTH gives the password"));
}

void addSharedOptions(CLI::App& command, SharedOptions& options) {
    addListOption(command, "--layout", options.layouts, "PATTERN",
                  Help::tr("Where the version sits in a key (by default, a proposal); repeatable"));
    addListOption(command, "--keep", options.keeps, "GLOB", Help::tr("Never delete keys that match; repeatable"));
    command.add_flag("--no-keep-words", options.noKeepWords,
                     Help::tr("Do not keep keys that have words such as session, lock or queue"));
    command.add_flag("--without-ttl", options.withoutTtl,
                     Help::tr("Keys with no TTL are cache too: my application can rebuild them"));
    addListOption(command, "--current", options.currents, "VERSION", Help::tr("The deployed version; repeatable"));
    addTextOption(command, "--current-key", options.currentKey, "KEY",
                  Help::tr("A key whose value is the deployed version"));
    addListOption(command, "--pin", options.pins, "VERSION", Help::tr("Keep this generation; repeatable"));
    addTextOption(command, "--keep-previous", options.keepPrevious, "N",
                  Help::tr("Keep the N most recently used older generations warm for a rollback"));
    addTextOption(command, "--quiet-for", options.quietFor, "DURATION",
                  Help::tr("How long a generation must go unused to be dead (default 2m)"));
    addTextOption(command, "--limit", options.limit, "SIZE", Help::tr("Measure against this in place of maxmemory"));
    addTextOption(command, "--red-line", options.redLine, "PERCENT", Help::tr("Where the red line is (default 75)"));
    command.add_flag("--ignore-replicas", options.ignoreReplicas,
                     Help::tr("My application does not read from replicas"));
    addTextOption(command, "--ssh", options.ssh, "HOST", Help::tr("Reach every node through this SSH host"));
    addTextOption(command, "--cacert", options.caFile, "FILE", Help::tr("Trust this CA in place of the system's"));
    addTextOption(command, "--cert", options.certificateFile, "FILE", Help::tr("The client certificate"));
    addTextOption(command, "--key", options.keyFile, "FILE", Help::tr("Its key"));
    addTextOption(command, "--fingerprint", options.fingerprint, "SHA256",
                  Help::tr("Trust only this server certificate"));
    addTextOption(command, "--password-command", options.passwordCommand, "COMMAND",
                  Help::tr("Run this for each connection, and log in with what it prints"));
    addTextOption(command, "--password-file", options.passwordFile, "FILE",
                  Help::tr("Read the password from this file for each connection"))
        ->excludes("--password-command");
    command.add_flag("--read-only", options.readOnly, Help::tr("Refuse every command that would change the server"));
}

CLI::Option* addTextOption(CLI::App& command, const char* name, std::optional<Bytes>& into, const char* type,
                           const std::string& help) {
    return command.add_option_function<Bytes>(
                      name, [&into](const Bytes& value) { into = value; }, help)
        ->type_name(type)
        ->check(notAnOptionOf(command));
}

CLI::Option* addListOption(CLI::App& command, const char* name, std::vector<Bytes>& into, const char* type,
                           const std::string& help) {
    return command.add_option(name, into, help)
        ->type_name(type)
        ->allow_extra_args(false)
        ->check(notAnOptionOf(command));
}

std::optional<int> parseArguments(CLI::App& program, int argc, char** argv) {
    program.set_version_flag("--version", program.get_name() + " " TIDEMARK_VERSION);
    program.failure_message([](const CLI::App* app, const CLI::Error& problem) {
        // A misplaced URL is quoted back, and may hold a password.
        static const QRegularExpression login(R"(\S*@|password=\S*)");
        QString message = printable(problem.what()).replace(login, "…");
        QStringList verbs;
        for (const CLI::App* verb : app->get_subcommands({}))
            verbs << verb->get_name().c_str();
        QString command = app->get_name().c_str();
        if (!app->get_subcommands().empty())
            command += ' ' + QString::fromStdString(app->get_subcommands().front()->get_name());
        else if (!verbs.empty())
            message = Tr::tr("Start with one of the commands %1").arg(verbs.join(", "));
        return Tr::tr("%1. Try %2 --help.\n").arg(message, command).toStdString();
    });
    try {
        program.parse(argc, argv);
        return std::nullopt;
    } catch (const CLI::ParseError& problem) {
        return program.exit(problem) == 0 ? 0 : exitUsage;
    }
}

} // namespace tidemark
