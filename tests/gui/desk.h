#pragma once

#include "app/gui/controller.h"
#include "tests/support/relay.h"
#include "tests/support/test.h"

#include <QDialog>
#include <QMenu>

namespace tidemark {

struct LitHome : ScratchHome {
    LitHome() { applyTheme(Theme::Mode::Light); }
};

/// The real window and controller, used as a person would. With TIDEMARK_SHOTS set to a folder, snap() saves each
/// state there in both themes.
class Desk : public LitHome {
public:
    Desk() { window.show(); }

    /// Waits for a widget to be on screen and enabled.
    template <typename Widget>
    Widget* find(const QString& name = {}) {
        Widget* found = nullptr;
        waitFor([&] {
            for (Widget* candidate : window.findChildren<Widget*>())
                if (candidate->isVisible() && candidate->isEnabled() &&
                    (name.isEmpty() || candidate->objectName() == name || candidate->accessibleName() == name))
                    found = found != nullptr ? found : candidate;
            return found != nullptr;
        });
        return found;
    }

    [[nodiscard]] bool shows(const QString& name) const {
        return std::ranges::any_of(window.findChildren<QWidget*>(name), &QWidget::isVisible);
    }
    QString text(const QString& name) { return find<QWidget>(name)->property("text").toString(); }
    QString verdict() { return text("verdict") + ' ' + text("verdictDetail"); }
    void click(const QString& name) { QTest::mouseClick(find<QPushButton>(name), Qt::LeftButton); }
    void openTab(const QString& name) {
        auto* tabs = find<QTabBar>();
        QCoreApplication::processEvents();
        for (int tab = 0; tab < tabs->count(); ++tab)
            if (tabs->tabText(tab) == name && tabs->rect().contains(tabs->tabRect(tab).center()))
                QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
    }

    template <typename Box = QLineEdit>
    void type(const QString& name, const QString& keys) {
        Box* box = find<Box>(name);
        box->selectAll();
        QTest::keyClick(box, Qt::Key_Delete);
        QTest::keyClicks(box, keys);
    }

    void connectTo(const Target& target, const RulesEdit& edit = [](Rules& rules) { rules.accepted = true; }) {
        controller.connectTo({target});
        emit window.requests().editRules(edit);
        const Dashboard& dashboard = *controller.dashboard();
        const auto isWalked = [&] { return dashboard.picture() != nullptr && dashboard.picture()->keyspace.walked; };
        // A walk may take as long as it needs, while it gets on.
        for (std::optional<double> progress; !isWalked(); progress = dashboard.snapshot.walkProgress)
            waitFor([&] { return isWalked() || dashboard.snapshot.walkProgress > progress; });
    }

    /// From the window's own menu.
    void choose(const QString& caption) {
        for (QAction* action : window.findChildren<QAction*>())
            if (action->text().remove('&') == caption)
                action->trigger();
    }

    /// Chooses from a row's menu with the keyboard.
    void chooseInRow(const QString& version, const QString& caption) {
        auto* table = find<QTableView>("generations");
        table->setCurrentIndex(
            table->model()->match(table->model()->index(0, 0), Qt::DisplayRole, version, 1, Qt::MatchExactly).value(0));
        QTest::keyClick(table, Qt::Key_Return);
        auto* menu = find<QMenu>();
        for (QAction* action : menu->actions())
            if (action->text().remove('&') == caption)
                menu->setActiveAction(action);
        if (menu->activeAction() == nullptr)
            throw std::runtime_error("the menu has no such entry");
        QTest::keyClick(menu, Qt::Key_Return);
    }

    /// "v1=Dead v2=Current", as the table tells a screen reader.
    QString states() {
        const QAbstractItemModel* model = find<QTableView>("generations")->model();
        QStringList all;
        for (int row = 0; row < model->rowCount(); ++row)
            if (const QString state = model->index(row, 1).data(Qt::AccessibleTextRole).toString();
                state.contains(", ") && state[0].isUpper())
                all << model->index(row, 0).data().toString() + '=' + state.section(',', 0, 0);
        all.sort();
        return all.join(' ');
    }

    void snap(const QString& name) {
        const QString folder = qEnvironmentVariable("TIDEMARK_SHOTS");
        if (folder.isEmpty())
            return;
        for (const auto& [mode, suffix] : {std::pair{Theme::Mode::Dark, "-dark.png"}, {Theme::Mode::Light, ".png"}}) {
            applyTheme(mode);
            window.refresh();
            QCoreApplication::processEvents();
            QWidget* dialog = QApplication::activeModalWidget();
            (dialog != nullptr ? dialog : &window)->grab().save(folder + '/' + name + suffix);
        }
    }

    MainWindow window;
    Controller controller{window};
};

} // namespace tidemark
