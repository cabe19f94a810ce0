#include "tests/bench/bench.h"

#include <QApplication>
#include <QLoggingCategory>

#include <iostream>

int main(int argc, char** argv) {
    using namespace tidemark::bench;
    const QApplication application(argc, argv);
    QLoggingCategory::setFilterRules("*.info=false\ndefault.warning=false");
    // The window comes first, because its memory figure is this process's peak.
    const std::vector<std::pair<QString, void (*)()>> parts{
        {"window", window},   {"pictures", pictures}, {"purges", purges},         {"cluster", cluster},
        {"busy", busyServer}, {"full", fullServer},   {"watching", watching},     {"margins", margins},
        {"odd", oddInputs},   {"families", families}, {"profile", profile},       {"keys", keys},
        {"links", links},     {"scale", scale},       {"unattended", unattended}, {"soak", soak},
        {"night", night}};
    QStringList names;
    for (const auto& [name, run] : parts)
        names << name;
    const QStringList wanted = QApplication::arguments().mid(1);
    if (!std::ranges::all_of(wanted, [&](const QString& name) { return names.contains(name); })) {
        std::cerr << "The parts are: " << names.join(' ').toStdString() << '\n';
        return 2;
    }
    try {
        for (const auto& [name, run] : parts) {
            if (wanted.empty() ? name == "soak" || name == "night" : !wanted.contains(name))
                continue;
            const tidemark::ScratchHome home;
            std::cout << name.toStdString() << '\n';
            run();
        }
    } catch (const std::exception& problem) {
        std::cerr << problem.what() << '\n';
        return 1;
    }
    return 0;
}
