#include "app/options.h"

#include "core/text/parse.h"
#include "core/text/tr.h"

#include <CLI/CLI.hpp>
#include <QRegularExpression>

namespace tidemark {
namespace {

QString emptyValue(const char* option) {
    return Tr::tr("%1 is empty: check that the shell variable in it is set.").arg(option);
}

Result<void> readScheme(const SharedOptions& options, Rules& rules) {
    if (!options.layouts.empty()) {
        rules.scheme.layouts.clear();
        rules.accepted = true;
    }
    for (const Bytes& text : options.layouts) {
        const auto layout = Layout::parse(text);
        if (!layout)
            return error(layout.error());
        if (std::ranges::find(rules.scheme.layouts, *layout) == rules.scheme.layouts.end())
            rules.scheme.layouts.push_back(*layout);
    }
    for (const Bytes& glob : options.keeps) {
        if (trimmed(glob).empty())
            return error(emptyValue("--keep"));
        rules.scheme.keepGlobs.emplace_back(trimmed(glob));
    }
    if (options.currentKey) {
        rules.scheme.currentKey = trimmed(*options.currentKey);
        if (rules.scheme.currentKey.empty())
            return error(emptyValue("--current-key"));
    }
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

Result<std::set<Bytes>> versionsFrom(const char* option, const std::vector<Bytes>& typed) {
    std::set<Bytes> versions;
    for (const Bytes& text : typed) {
        if (trimmed(text).empty())
            return error(emptyValue(option));
        versions.emplace(trimmed(text));
    }
    return versions;
}

Result<Target> SharedOptions::parsedTarget() const {
    return parseTarget(QString::fromStdString(target.value_or(""))).map([this](Target parsed) {
        if (parsed.password.empty())
            parsed.password = qgetenv("REDISCLI_AUTH").toStdString();
        parsed.readOnly = readOnly;
        return parsed;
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

void addSharedOptions(CLI::App& command, SharedOptions& options, bool needsTarget) {
    addTextOption(command, "TARGET", options.target, "",
                  "host:port, a socket's path, or a redis:// or unix:// URL. REDISCLI_AUTH gives the password")
        ->required(needsTarget);
    addListOption(command, "--layout", options.layouts, "PATTERN",
                  "Where the version sits in a key (default frag:{version}:{key}); repeatable");
    addListOption(command, "--keep", options.keeps, "GLOB", "Never delete keys that match; repeatable");
    command.add_flag("--no-keep-words", options.noKeepWords,
                     "Do not keep keys that have words such as session, lock or queue");
    addListOption(command, "--current", options.currents, "VERSION", "The deployed version; repeatable");
    addTextOption(command, "--current-key", options.currentKey, "KEY", "A key whose value is the deployed version");
    addListOption(command, "--pin", options.pins, "VERSION", "Keep this generation; repeatable");
    addTextOption(command, "--keep-previous", options.keepPrevious, "N",
                  "Keep the N most recently used older generations warm for a rollback");
    addTextOption(command, "--quiet-for", options.quietFor, "DURATION",
                  "How long a generation must go unused to be dead (default 2m)");
    addTextOption(command, "--limit", options.limit, "SIZE", "Measure against this in place of maxmemory");
    addTextOption(command, "--red-line", options.redLine, "PERCENT", "Where the red line is (default 75)");
    command.add_flag("--ignore-replicas", options.ignoreReplicas, "My application does not read from replicas");
    command.add_flag("--read-only", options.readOnly, "Refuse every command that would change the server");
}

CLI::Option* addTextOption(CLI::App& command, const char* name, std::optional<Bytes>& into, const char* type,
                           const char* help) {
    return command.add_option_function<Bytes>(
                      name, [&into](const Bytes& value) { into = value; }, help)
        ->type_name(type);
}

CLI::Option* addListOption(CLI::App& command, const char* name, std::vector<Bytes>& into, const char* type,
                           const char* help) {
    return command.add_option(name, into, help)->type_name(type)->allow_extra_args(false);
}

std::optional<int> parseArguments(CLI::App& program, int argc, char** argv) {
    program.set_version_flag("--version", program.get_name() + " " TIDEMARK_VERSION);
    program.failure_message([](const CLI::App* app, const CLI::Error& problem) {
        // A misplaced URL is quoted back, and may hold a password.
        static const QRegularExpression login(R"(\S*@)");
        const QString message = printable(problem.what()).replace(login, "…@");
        return message.toStdString() + ". Try " + app->get_name() + " --help.\n";
    });
    try {
        program.parse(argc, argv);
        return std::nullopt;
    } catch (const CLI::ParseError& problem) {
        return program.exit(problem) == 0 ? 0 : exitUsage;
    }
}

} // namespace tidemark
