#include "core/model/generation_id.h"

#include <QRegularExpression>

namespace tidemark {

Bytes Family::name() const {
    static const QRegularExpression varying(R"(([^\w]|_)*\{\w[^{}]*\}([^\w]|_)*)");
    const QString fixed = QString::fromStdString(layout).split(varying, Qt::SkipEmptyParts).join(':');
    return fixed.isEmpty() ? layout : fixed.toStdString();
}

bool GenerationId::isAmong(const std::set<Bytes>& names) const {
    return names.contains(version) || std::ranges::any_of(names, [this](const Bytes& name) {
               return name.ends_with('=' + version) && name == fullName();
           });
}

} // namespace tidemark
