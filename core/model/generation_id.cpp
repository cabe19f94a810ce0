#include "core/model/generation_id.h"

#include <QRegularExpression>

namespace tidemark {

Bytes Family::name() const {
    if (!scope.empty())
        return scope;
    static const QRegularExpression placeholder(R"(\{\w[^{}]*\})");
    static const QRegularExpression marksAtTheEnds(R"(^[\W_]+|[\W_]+$)");
    QStringList parts = QString::fromStdString(layout).split(placeholder);
    parts.replaceInStrings(marksAtTheEnds, {});
    parts.removeAll(QString());
    const QString fixed = parts.join(':');
    return fixed.isEmpty() ? layout : fixed.toStdString();
}

bool GenerationId::isAmong(const std::set<Bytes>& names) const {
    return names.contains(version) || std::ranges::any_of(names, [this](const Bytes& name) {
               return name.ends_with('=' + version) && name == fullName();
           });
}

} // namespace tidemark
