#include "app/cli/commands.h"
#include "core/base/failure.h"
#include "core/base/log.h"
#include "core/base/tr.h"
#include "core/settings/store.h"

#include <CLI/CLI.hpp>

namespace tidemark {
namespace {

struct Arguments {
    SharedOptions shared;
    bool json = false;
    bool quick = false;
    bool exact = false;
    StatusFormat format = StatusFormat::Usual;
    PurgeOptions purge;
    SizeOptions size;
    WatchOptions watch;
    ConnectionOptions connection;
};

CLI::App& addCommand(CLI::App& program, Arguments& arguments, const char* name, const std::string& help,
                     bool needsTarget = true) {
    CLI::App& command = *program.add_subcommand(name, help);
    addTarget(command, arguments.shared)->required(needsTarget);
    addSharedOptions(command, arguments.shared);
    command.add_flag("--json", arguments.json, Help::tr("Print the result as one JSON object"));
    return command;
}

void addEffort(CLI::App& command, Arguments& arguments) {
    CLI::Option* quick = command.add_flag("--quick", arguments.quick, Help::tr("Estimate from a small sample"));
    command.add_flag("--exact", arguments.exact, Help::tr("Ask every key everything"))->excludes(quick);
}

/// Returns --dry-run.
CLI::Option* addConsent(CLI::App& command, PurgeOptions& options) {
    CLI::Option* dryRun = command.add_flag("--dry-run", options.dryRun, Help::tr("Show the plan and delete nothing"));
    command.add_flag("-y,--yes", options.yes, Help::tr("Do not ask"))->excludes(dryRun);
    return dryRun;
}

void addKeys(CLI::App& program, Arguments& arguments) {
    CLI::App& command =
        addCommand(program, arguments, "keys", Help::tr("Show where the memory is, by pattern, with no layout"));
    addEffort(command, arguments);
    addTextOption(command, "--match", arguments.purge.match, "GLOB", Help::tr("Only the keys that match"));
}

void addSweep(CLI::App& program, Arguments& arguments) {
    CLI::App& command = addCommand(program, arguments, "sweep",
                                   Help::tr("Delete the keys that match and have each gone unused for long"));
    PurgeOptions& options = arguments.purge;
    addTextOption(command, "--match", options.match, "GLOB", Help::tr("The keys to consider"))->required();
    addListOption(command, "--except", options.except, "GLOB", Help::tr("Leave these out; repeatable"));
    addTextOption(command, "--unused-for", options.unusedFor, "DURATION",
                  Help::tr("How long each must have gone unused; an hour or more"))
        ->required();
    addConsent(command, options);
}

void addStatus(CLI::App& program, Arguments& arguments) {
    CLI::App& command = addCommand(program, arguments, "status", Help::tr("Show memory and each generation's state"));
    addEffort(command, arguments);
    CLI::Option* metrics =
        command
            .add_flag_callback(
                "--prometheus", [&] { arguments.format = StatusFormat::Prometheus; }, Help::tr("Print metrics"))
            ->excludes("--json");
    command
        .add_flag_callback(
            "--markdown", [&] { arguments.format = StatusFormat::Markdown; },
            Help::tr("Print a summary for an incident channel"))
        ->excludes("--json")
        ->excludes(metrics);
}

void addPurge(CLI::App& program, Arguments& arguments) {
    CLI::App& command =
        addCommand(program, arguments, "purge", Help::tr("Check every key, then delete the dead generations"));
    PurgeOptions& options = arguments.purge;
    CLI::Option* dryRun = addConsent(command, options);
    CLI::Option* force = addListOption(command, "--force", options.force, "VERSION",
                                       Help::tr("Delete this generation without the idle check; repeatable"));
    CLI::Option* allBut =
        addTextOption(
            command, "--all-but", options.allBut, "VERSION",
            Help::tr("Delete the generations that this one has taken over from, without waiting for the quiet period"))
            ->excludes(force);
    command
        .add_flag("--all-databases", options.allDatabases,
                  Help::tr("Also purge the other databases that have an accepted layout"))
        ->excludes(force, allBut);
    addTextOption(command, "--wait", options.wait, "DURATION",
                  Help::tr("Then wait this long for the previous generation to go quiet, and purge it"))
        ->excludes(dryRun, force, allBut);
}

void addSize(CLI::App& program, Arguments& arguments) {
    CLI::App& command =
        addCommand(program, arguments, "size", Help::tr("Work out maxmemory, from a server or from figures"), false);
    SizeOptions& options = arguments.size;
    addTextOption(command, "--keys", options.keys, "N", Help::tr("Keys in one generation"));
    addTextOption(command, "--key-size", options.keySize, "SIZE", Help::tr("Their average size"));
    addTextOption(command, "--other", options.other, "SIZE", Help::tr("Memory outside the generations"));
    CLI::Option* generations = addTextOption(command, "--generations", options.generations, "N",
                                             Help::tr("Generations at the peak of a deploy (default 2)"));
    CLI::Option* deploys =
        addTextOption(command, "--deploys-per-day", options.deploysPerDay, "N", Help::tr("Size for no purging at all"))
            ->excludes(generations);
    deploys->needs(addTextOption(command, "--ttl", options.ttl, "DURATION", Help::tr("The keys' TTL"))->needs(deploys));
    addTextOption(command, "--headroom", options.headroom, "X", Help::tr("Multiplies the peak (default 1.5)"));
    CLI::Option* apply =
        command.add_flag("--apply", options.apply, Help::tr("Set the recommended maxmemory on the server"));
    addTextOption(command, "--to", options.to, "SIZE", Help::tr("Set this in place of the recommendation"))
        ->needs(apply);
    command.add_flag("--no-save", options.noSave, Help::tr("Do not rewrite the server's config file"))->needs(apply);
}

void addWatch(CLI::App& program, Arguments& arguments) {
    CLI::App& command =
        *program.add_subcommand("watch", Help::tr("Watch servers until stopped: history, alerts, metrics and purging"));
    WatchOptions& options = arguments.watch;
    command
        .add_option("TARGET", options.targets, Help::tr("Saved names or addresses; with none, every saved connection"))
        ->type_name("");
    addSharedOptions(command, arguments.shared);
    command.add_flag("--json", arguments.json, Help::tr("Print each event as a line of JSON"));
    CLI::Option* purge =
        command.add_flag("--purge", options.purge, Help::tr("Purge dead generations under accepted layouts"));
    command.add_flag("--all-databases", options.allDatabases, Help::tr("In every database that has one"))->needs(purge);
    addTextOption(command, "--metrics", options.metrics, "[HOST:]PORT",
                  Help::tr("Serve Prometheus metrics here; a port alone is on loopback"));
    command.footer(Help::tr("TIDEMARK_WEBHOOK names a Slack or Mattermost webhook for alerts."));
}

void addConnections(CLI::App& program, Arguments& arguments) {
    CLI::App& command = *program.add_subcommand("connections", Help::tr("List, add and remove saved connections"));
    command.require_subcommand(1);
    ConnectionOptions& options = arguments.connection;
    CLI::App* list = command.add_subcommand("list", Help::tr("Show them, with their layouts and rules"));
    CLI::App* add = command.add_subcommand("add", Help::tr("Save one, or add options to one that is saved"));
    CLI::App* remove = command.add_subcommand("remove", Help::tr("Forget one"));
    for (CLI::App* named : {add, remove})
        addTextOption(*named, "NAME", options.name, "", Help::tr("The connection's name"))->required();
    addTextOption(*add, "ADDRESS", arguments.shared.target, "",
                  Help::tr("host:port or a URL, with no password; a name that is saved needs none"));
    addSharedOptions(*add, arguments.shared);
    add->add_flag("--replace", options.replace,
                  Help::tr("Drop all that is saved under this name, its pins and keep rules too"));
    add->add_flag("--no-background", options.noBackground,
                  Help::tr("The window leaves it alone while another server is on screen"));
    for (CLI::App* each : {list, add, remove})
        each->add_flag("--json", arguments.json, Help::tr("Print the result as one JSON object"));
}

int dispatch(Console& console, const CLI::App& command, const Arguments& arguments) {
    const std::string& verb = command.get_name();
    if (verb == "watch")
        return runWatch(console, arguments.shared, arguments.watch);
    if (verb == "connections" && command.got_subcommand("add"))
        return addConnection(console, arguments.shared, arguments.connection);
    if (verb == "connections")
        return command.got_subcommand("list") ? listConnections(console)
                                              : removeConnection(console, arguments.connection);
    if (verb == "demo")
        return runDemo(console);
    Subject subject;
    if (arguments.shared.target) {
        const auto target = arguments.shared.connection();
        if (!target)
            return console.fail(target.error(), exitUsage);
        subject = {.target = withPasswords(console, *target), .stored = true};
    }
    if (const auto usable = arguments.shared.over(Rules()); !usable)
        return console.fail(usable.error(), exitUsage);
    subject.shelf = std::make_shared<RuleShelf>(
        subject.target, subject.stored, [&](Rules& rules) { rules = arguments.shared.over(rules).value(); },
        RuleBook::Follows::Protections);
    const bool deletes = verb == "purge" || verb == "sweep";
    if (const auto read = subject.shelf->home().refresh(); !read && !deletes)
        console.tell(read.error());
    subject.rules = deletes ? subject.shelf->home().require() : subject.shelf->home().rules();

    if (deletes) {
        PurgeOptions options = arguments.purge;
        options.currents = arguments.shared.currents;
        options.withoutTtl = arguments.shared.withoutTtl;
        return runPurge(console, subject, options);
    }
    if (verb == "check")
        return runCheck(console, subject);
    if (verb == "layouts")
        return runLayouts(console, subject);
    if (verb == "size")
        return runSize(console, subject, arguments.shared.target.has_value(), arguments.size);
    const Effort thorough = arguments.exact ? Effort::Exact : Effort::Full;
    const Effort effort = arguments.quick ? Effort::Quick : thorough;
    return verb == "keys" ? runKeys(console, subject, effort, arguments.purge.match)
                          : runStatus(console, subject, effort, arguments.format);
}

int run(int argc, char** argv) {
    CLI::App program(
        Help::tr("Shows Redis memory by cache generation, purges dead generations and works out maxmemory."),
        "tidemark-cli");
    program.footer(Help::tr("Exit status: 0 done, 1 failed or incomplete, 2 wrong usage, 3 refused."));
    program.require_subcommand(1);
    Arguments arguments;
    addStatus(program, arguments);
    addPurge(program, arguments);
    addKeys(program, arguments);
    addSweep(program, arguments);
    addSize(program, arguments);
    addCommand(program, arguments, "layouts", Help::tr("Propose layouts from a sample of the keys"));
    addCommand(program, arguments, "check", Help::tr("Report findings to monitoring"))
        .footer(Help::tr("Exit status: 0 ok, 1 warning, 2 critical, 3 unknown."));
    addWatch(program, arguments);
    addConnections(program, arguments);
    program.add_subcommand("demo", Help::tr("Fill a private server with simulated deploys, then purge it"));
    const bool isCheck = argc > 1 && BytesView(argv[1]) == "check";
    if (const auto status = parseArguments(program, argc, argv))
        return isCheck && *status != 0 ? exitUnknown : *status;

    int onlyTheName = 1;
    const QCoreApplication application(onlyTheName, argv);
    startLogging("tidemark-cli");
    Console console(arguments.json, isCheck);
    try {
        return console.finish(dispatch(console, *program.get_subcommands().front(), arguments));
    } catch (const Failure& failure) {
        qCWarning(logTidemark).noquote() << failure.message();
        return console.fail(failure.message(), failure.kind() == Failure::Kind::Refusal ? exitRefused : exitFailed);
    } catch (const Cancelled&) {
        return console.fail(Tr::tr("Stopped."), exitFailed);
    }
}

} // namespace
} // namespace tidemark

int main(int argc, char** argv) {
    return tidemark::run(argc, argv);
}
