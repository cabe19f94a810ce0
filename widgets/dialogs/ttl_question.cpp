#include "widgets/dialogs/ttl_question.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/layout/pattern.h"
#include "core/verdict/compose.h"
#include "core/verdict/policy.h"

namespace tidemark {

Picture withAnswer(const Picture& picture, const std::vector<Layout>& layouts) {
    Rules rules = picture.rules;
    for (const Layout& layout : layouts) {
        rules.dataWithoutTtl.erase(layout.text());
        rules.cacheWithoutTtl.insert(layout.text());
    }
    return compose(picture, rules);
}

Plan planUnder(const Layout& layout, const Picture& picture, Order order) {
    std::set<GenerationId> only;
    for (const Generation& generation : picture.generations)
        if (generation.id.family.layout == layout.text() && (!order.only || order.only->contains(generation.id)))
            only.insert(generation.id);
    order.only = std::move(only);
    return planPurge(picture, order);
}

std::map<Bytes, Portion> keysInQuestion(const Picture& picture, const Family& family, const Plan& afterYes) {
    std::map<Bytes, Portion> byType;
    for (const Generation& generation : afterYes.doomed.empty() ? picture.generations : afterYes.doomed)
        for (const auto& [traits, portion] : generation.measure.portions)
            if (generation.id.family.layout == family.layout && fateOf(traits, family, {}) == KeyFate::Unanswered)
                byType[traits.type] += portion;
    return byType;
}

QString ttlQuestionText(const std::map<Bytes, Portion>& byType) {
    double keys = 0;
    std::vector<Bytes> types;
    std::vector<Bytes> examples;
    std::set<Bytes> patterns;
    for (const auto& [type, portion] : byType) {
        keys += portion.keys.value;
        types.push_back(type);
        for (const Bytes& example : portion.examples)
            if (patterns.insert(patternOf(example)).second)
                examples.push_back(discreetName(example));
    }
    return Tr::tr("%1 (%2) have no TTL, such as %3. They may be the only copy of real data. Can your application "
                  "rebuild them?")
        .arg(keysText(keys), printableList(types), printableList(examples, 3));
}

} // namespace tidemark
