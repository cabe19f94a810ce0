#include "widgets/dialogs/ttl_dialog.h"

#include "core/base/format.h"
#include "core/layout/pattern.h"
#include "core/model/wording.h"
#include "core/verdict/compose.h"
#include "core/verdict/policy.h"

#include <QCheckBox>
#include <QTreeWidget>

namespace tidemark {
namespace {

/// The layout's dead generations, as they would be purged after a yes.
Plan planAfterYes(const Picture& picture, const Bytes& layout) {
    Rules rules = picture.rules;
    rules.dataWithoutTtl.erase(layout);
    rules.cacheWithoutTtl.insert(layout);
    const Picture answered = compose(picture, rules);
    Order order{.only = std::set<GenerationId>()};
    for (const Generation& generation : answered.generations)
        if (generation.id.family.layout == layout)
            order.only->insert(generation.id);
    return planPurge(answered, order);
}

/// By type: the keys that the answer decides on, in the dead generations if there are any.
std::map<Bytes, Portion> keysInQuestion(const Picture& picture, const Family& family, const Plan& plan) {
    std::map<Bytes, Portion> byType;
    for (const Generation& generation : plan.doomed.empty() ? picture.generations : plan.doomed)
        for (const auto& [traits, portion] : generation.measure.portions)
            if (generation.id.family.layout == family.layout && fateOf(traits, family, {}) == KeyFate::Unanswered)
                byType[traits.type] += portion;
    return byType;
}

} // namespace

TtlDialog::TtlDialog(QWidget* parent, Requests& requests, const Picture& picture, const Family& family)
    : Dialog(parent, tr("Keys with no TTL"), {}, "danger") {
    constexpr std::size_t mostExamples = 12;
    const Plan plan = planAfterYes(picture, family.layout);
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

    const auto display = [this, caption = plan.doomed.empty() ? tr("Save")
                                                              : tr("Delete %1").arg(keysText(plan.keys()))](bool yes) {
        confirmButton()->setText(yes ? caption : tr("Keep these keys"));
        restyle(confirmButton(), "role", yes ? "danger" : "primary");
    };
    display(false);
    connect(isCache, &QCheckBox::toggled, this, display);
    connect(this, &QDialog::accepted, &requests,
            [&requests, isCache, database = family.database, layout = family.layout, only = plan.ids()] {
                const bool yes = isCache->isChecked();
                emit requests.editRulesIn(database, [yes, layout](Rules& rules) {
                    (yes ? rules.dataWithoutTtl : rules.cacheWithoutTtl).erase(layout);
                    (yes ? rules.cacheWithoutTtl : rules.dataWithoutTtl).insert(layout);
                });
                if (yes && !only.empty())
                    emit requests.purge({.only = only});
            });
}

} // namespace tidemark
