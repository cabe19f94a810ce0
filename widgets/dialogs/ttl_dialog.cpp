#include "widgets/dialogs/ttl_dialog.h"

#include "core/base/format.h"
#include "core/layout/pattern.h"
#include "core/model/wording.h"
#include "widgets/dialogs/ttl_question.h"

#include <QCheckBox>
#include <QTreeWidget>

namespace tidemark {

TtlDialog::TtlDialog(QWidget* parent, Requests& requests, const Picture& picture, const Family& family)
    : Dialog(parent, tr("Keys with no TTL"), {}, "danger") {
    constexpr std::size_t mostExamples = 12;
    const Layout layout = Layout::parse(family.layout).value();
    const Plan plan = planUnder(layout, withAnswer(picture, {layout}));
    QTreeWidget* list =
        listView({tr("Type"), tr("Keys"), tr("Memory"), tr("One example of each pattern")}, tr("Keys with no TTL"));
    double keys = 0;
    for (const auto& [type, portion] : keysInQuestion(picture, family, plan)) {
        keys += portion.keys.value;
        std::set<Bytes> patterns;
        QStringList figures{printable(type), keyCountText(portion.keys), sizeText(portion.bytes)};
        for (const Bytes& example : portion.examples) {
            if (patterns.size() == mostExamples || !patterns.insert(patternOf(example)).second)
                continue;
            auto* item = new QTreeWidgetItem(list, std::exchange(figures, {"", "", ""}) << printable(example));
            item->setFont(3, codeFont());
            item->setToolTip(3, plainToolTip(item->text(3)));
        }
    }
    auto* isCache = new QCheckBox(
        tr("&Yes, they are only a cache. If they are deleted, my application rebuilds them and nothing is lost."));
    isCache->setObjectName("isCache");
    body()->addWidget(heading(tr("Can your application rebuild these keys?")));
    body()->addWidget(paragraph(
        tr("%1 %3under %2 in database %4 have no TTL. They may be cache, or they may be the only copy of real "
           "data, such as user records. Tidemark cannot tell, and a deletion cannot be undone.")
            .arg(keysText(keys), printable(family.layout), plan.doomed.empty() ? QString() : tr("of dead generations "),
                 QString::number(family.database))));
    body()->addWidget(list, 1);
    body()->addWidget(isCache);
    body()->addWidget(
        paragraph(tr("If you are not sure, leave the box empty. Your answer holds for every generation of this layout, "
                     "so after a yes later ones go in one click. A row's menu can change it."),
                  "muted"));
    resize(860, 400);

    const auto display = [this, caption = plan.doomed.empty()
                                              ? tr("Save")
                                              : namingTheServer(tr("Delete %1").arg(keysText(plan.keys())))](bool yes) {
        confirmButton()->setText(yes ? caption : tr("Keep these keys"));
        restyle(confirmButton(), "role", yes ? "danger" : "primary");
    };
    display(false);
    connect(isCache, &QCheckBox::toggled, this, display);
    connect(this, &QDialog::accepted, &requests,
            [&requests, isCache, database = family.database, text = family.layout, only = plan.ids()] {
                const bool yes = isCache->isChecked();
                emit requests.editRulesIn(database, [yes, text](Rules& rules) {
                    (yes ? rules.dataWithoutTtl : rules.cacheWithoutTtl).erase(text);
                    (yes ? rules.cacheWithoutTtl : rules.dataWithoutTtl).insert(text);
                });
                if (yes && !only.empty())
                    emit requests.purge({.only = only});
            });
}

} // namespace tidemark
