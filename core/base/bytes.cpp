#include "core/base/bytes.h"

#include "core/base/tr.h"

// Debian 12's spdlog exports an older copy of fmt's escaping, which would show \xff as \x7f.
#define FMT_HEADER_ONLY
#include <fmt/format.h>
#include <ranges>

namespace tidemark {

QString printable(BytesView bytes) {
    const std::string quoted = fmt::format("{:?}", bytes);
    return QString::fromStdString(quoted.substr(1, quoted.size() - 2));
}

QString printableList(const std::vector<Bytes>& names, std::size_t most, QString (*textOf)(BytesView)) {
    QStringList shown;
    for (const Bytes& name : names | std::views::take(most))
        shown << textOf(name);
    const QString list = shown.join(", ");
    return names.size() <= most ? list : Tr::tr("%1 and %2 more").arg(list, QString::number(names.size() - most));
}

BytesView trimmed(BytesView bytes) {
    const QByteArrayView inner = QByteArrayView(bytes).trimmed();
    return {inner.data(), static_cast<std::size_t>(inner.size())};
}

} // namespace tidemark
