#pragma once

#include "core/model/picture.h"

namespace tidemark {

// What a person is shown when asked whether keys with no TTL are cache.

/// As it would be after a yes for these layouts.
Picture withAnswer(const Picture& picture, const std::vector<Layout>& layouts);
/// The part of the order's plan that is under one layout.
Plan planUnder(const Layout& layout, const Picture& picture, Order order = {});
/// By type: the keys that the answer decides on, in the generations that would go if there are any.
std::map<Bytes, Portion> keysInQuestion(const Picture& picture, const Family& family, const Plan& afterYes);
/// Their count, types and a few names, as a question.
QString ttlQuestionText(const std::map<Bytes, Portion>& byType);

} // namespace tidemark
