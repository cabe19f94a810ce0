#include "core/sizing/config_lines.h"

#include "core/base/format.h"

namespace tidemark {

QString redisConfLines(std::int64_t bytes) {
    return "maxmemory " + confSizeText(bytes);
}

std::int64_t containerBytes(std::int64_t limit, bool forks) {
    constexpr std::int64_t step = 64 << 20;
    const std::int64_t needed = forks ? limit * 2 : limit + limit / 2;
    return (needed + step - 1) / step * step;
}

QString composeLines(std::int64_t bytes, bool forks) {
    return QString("services:\n  redis:\n    command: --maxmemory %1\n    mem_limit: %2")
        .arg(confSizeText(bytes), confSizeText(containerBytes(bytes, forks)));
}

} // namespace tidemark
