#pragma once

#include "core/model/rules.h"
#include "core/settings/saved_connection.h"

#include <QCoreApplication>

namespace CLI {
class App;
class Option;
} // namespace CLI

// The options that both programs share, as typed, and what they mean.
namespace tidemark {

constexpr int exitUsage = 2;

/// The translation context of the help texts, which CLI11 takes as UTF-8.
struct Help {
    static std::string tr(const char* text) { return QCoreApplication::translate("Help", text).toStdString(); }
};

struct SharedOptions {
    std::optional<Bytes> target;
    std::vector<Bytes> layouts, keeps, currents, pins;
    std::optional<Bytes> currentKey, keepPrevious, quietFor, limit, redLine;
    std::optional<Bytes> ssh, caFile, certificateFile, keyFile, fingerprint, passwordCommand, passwordFile;
    bool noKeepWords = false;
    bool withoutTtl = false;
    bool ignoreReplicas = false;
    bool readOnly = false;

    /// The saved connection of that name, or else the address, with these options and the environment's passwords.
    [[nodiscard]] Result<SavedConnection> connection() const;
    /// Those that say how to reach a server, on top of a target.
    [[nodiscard]] Result<Target> routed(const Target& plain) const;
    /// The saved rules with these options on top. Layouts and current versions replace; keep rules and pins add.
    [[nodiscard]] Result<Rules> over(Rules saved) const;
};

/// All but the target.
void addSharedOptions(CLI::App& command, SharedOptions& options);
CLI::Option* addTarget(CLI::App& command, SharedOptions& options);
/// Keeps the value as typed, so that an empty one can be told from none.
CLI::Option* addTextOption(CLI::App& command, const char* name, std::optional<Bytes>& into, const char* type,
                           const std::string& help);
/// The same, for an option that can be repeated.
CLI::Option* addListOption(CLI::App& command, const char* name, std::vector<Bytes>& into, const char* type,
                           const std::string& help);

/// Empty if the program should go on, and otherwise its exit status, after help or an error has been printed.
std::optional<int> parseArguments(CLI::App& program, int argc, char** argv);

QString emptyValueText(const char* option);

/// Version names as typed. An empty one, as from an unset shell variable, is an error.
Result<std::set<Bytes>> versionsFrom(const char* option, const std::vector<Bytes>& typed);

/// Parses an option's value into `into`, if it was given. An error names the option.
template <typename Into, typename Parse>
Result<void> readOption(const char* option, const std::optional<Bytes>& typed, const Parse& parse, Into& into) {
    if (!typed)
        return {};
    const auto value = parse(QString::fromStdString(*typed));
    if (!value)
        return error(option + (": " + value.error()));
    into = static_cast<Into>(*value);
    return {};
}

} // namespace tidemark
