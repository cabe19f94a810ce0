#include "app/gui/controller.h"
#include "app/options.h"
#include "core/base/log.h"
#include "core/base/tr.h"
#include "widgets/window_settings.h"

#include <CLI/CLI.hpp>
#include <QApplication>

namespace tidemark {
namespace {

struct Arguments {
    SharedOptions shared;
    bool demo = false;
    std::optional<Bytes> theme;
    std::optional<Bytes> screenshot;
};

int complain(const QString& sentence, int status) {
    std::cerr << sentence.toStdString() << '\n';
    return status;
}

/// The demo is at its most telling when the server is full and both old generations are dead.
bool isWorthAPicture(const Dashboard* dashboard, bool demo) {
    const Picture* picture = dashboard != nullptr ? dashboard->picture() : nullptr;
    if (picture == nullptr)
        return false;
    return demo ? picture->memory.refusing && picture->versions(State::Dead).size() >= 2
                : picture->isCounted() && picture->server.rates.keyGrowth && !dashboard->stocktaking;
}

void saveScreenshotWhenReady(MainWindow& window, Controller& controller, const Arguments& arguments) {
    const QString path = QFile::decodeName(arguments.screenshot.value_or("").c_str());
    QObject::connect(&controller, &Controller::failed,
                     [](const QString& sentence) { QApplication::exit(complain(sentence, 1)); });
    auto* timer = new QTimer(&window);
    timer->callOnTimeout([&, path] {
        if (isWorthAPicture(controller.dashboard(), arguments.demo))
            QApplication::exit(window.grab().save(path, "PNG")
                                   ? 0
                                   : complain(Tr::tr("%1 cannot be written: check its folder.").arg(path), 1));
    });
    timer->start(1500);
}

void offerUsualConnection(MainWindow& window, SharedOptions options) {
    const QString fromEnvironment = qEnvironmentVariable("REDIS_URL").trimmed();
    QStringList offers{fromEnvironment, WindowSettings().lastTarget(), Target().address()};
    offers.removeAll(QString());
    options.target = offers.front().toStdString();
    const auto target = options.connection();
    window.startPage().form().fill(target.value_or(SavedConnection()));
    if (!target)
        window.startPage().form().displayProblem((fromEnvironment.isEmpty() ? "" : "REDIS_URL: ") + target.error());
}

bool lacksDisplay() {
#ifdef Q_OS_LINUX
    return std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               qEnvironmentVariableIsEmpty);
#else
    return false;
#endif
}

int run(int argc, char** argv) {
    CLI::App program(Help::tr("A dashboard of Redis memory by cache generation."), "tidemark");
    Arguments arguments;
    addTarget(program, arguments.shared);
    addSharedOptions(program, arguments.shared);
    program.add_flag("--demo", arguments.demo, Help::tr("Start a private server and a simulated site"))
        ->excludes("TARGET");
    addTextOption(program, "--theme", arguments.theme, "", Help::tr("Use this theme, this time only"))
        ->check(CLI::IsMember({"light", "dark"}));
    addTextOption(program, "--screenshot", arguments.screenshot, "FILE",
                  Help::tr("Save a PNG of the window and exit; needs no display"));
    if (const auto status = parseArguments(program, argc, argv))
        return *status;
    const SharedOptions& shared = arguments.shared;
    const auto target = shared.target ? shared.connection() : SavedConnection();
    if (const auto usable = target.and_then([&](auto&&) { return shared.over(Rules()); }); !usable)
        return complain(usable.error(), exitUsage);
    if (arguments.screenshot && !arguments.demo && !shared.target)
        return complain(Tr::tr("--screenshot needs an address or --demo."), exitUsage);
    if (arguments.screenshot)
        qputenv("QT_QPA_PLATFORM", "offscreen");
    if (lacksDisplay())
        return complain(Tr::tr("There is no display to open a window on: use tidemark-cli, or --screenshot FILE."), 1);

    startLogging("tidemark");
    int onlyTheName = 1;
    const QApplication application(onlyTheName, argv);
    QApplication::setDesktopFileName(TIDEMARK_ID);
    const Theme::Mode chosen = arguments.theme == "dark" ? Theme::Mode::Dark : Theme::Mode::Light;
    applyTheme(arguments.theme ? chosen : WindowSettings().themeMode());
    MainWindow window;
    Controller controller(window, [&](Rules& rules) { rules = shared.over(rules).value(); });
    if (arguments.screenshot)
        saveScreenshotWhenReady(window, controller, arguments);
    else
        controller.watchSavedServers();
    offerUsualConnection(window, shared);
    window.show();
    QTimer::singleShot(0, &controller, [&] {
        if (arguments.demo)
            controller.startDemo();
        else if (shared.target)
            controller.connectTo(*target);
    });
    return QApplication::exec();
}

} // namespace
} // namespace tidemark

int main(int argc, char** argv) {
    return tidemark::run(argc, argv);
}
