#include "core/layout/keep_audit.h"

#include "core/layout/keep.h"

#include <QRegularExpression>

namespace tidemark {
namespace {

Bytes inLowerCase(BytesView text) {
    return QByteArrayView(text).toByteArray().toLower().toStdString();
}

std::vector<Bytes> looseReadingsOf(const Bytes& rule) {
    static const QRegularExpression between(R"([,;|"'`()^$ \t]+)");
    std::vector<Bytes> readings;
    for (QString part : QString::fromLatin1(inLowerCase(rule).c_str()).split(between, Qt::SkipEmptyParts)) {
        part.replace(QRegularExpression(R"(\.[*+]|\{\w[^{}]*\})"), "*");
        if (part.count('*') < part.size())
            readings.push_back(
                QString('*' + part + '*').replace(QRegularExpression(R"(\*+)"), "*").toLatin1().toStdString());
    }
    return readings;
}

/// With each literal part spelt as the key spells it.
Bytes speltAsIn(BytesView key, const Bytes& lowerKey, Bytes glob) {
    for (std::size_t start = 0, from = 0; start < glob.size();) {
        const std::size_t length = std::min(glob.find_first_of("*?", start), glob.size()) - start;
        if (const std::size_t found = lowerKey.find(glob.substr(start, length), from); found != Bytes::npos) {
            glob.replace(start, length, key.substr(found, length));
            from = found + length;
        }
        start += length + 1;
    }
    return glob;
}

} // namespace

KeepAudit::KeepAudit(const std::vector<Bytes>& globs) {
    for (const Bytes& glob : globs)
        m_unmatched.push_back({.rule = glob, .readings = looseReadingsOf(glob)});
}

void KeepAudit::see(BytesView key, std::optional<std::size_t> group) {
    std::erase_if(m_unmatched, [key](const Unmatched& unmatched) { return globMatches(unmatched.rule, key); });
    if (!group || m_unmatched.empty())
        return;
    const Bytes lowerKey = inLowerCase(key);
    for (Unmatched& unmatched : m_unmatched)
        for (const Bytes& reading : unmatched.readings)
            if (!unmatched.meantByGroup.contains(*group) && globMatches(reading, lowerKey))
                unmatched.meantByGroup[*group] =
                    speltAsIn(key, lowerKey, reading)
                        .substr(globMatches(reading.substr(1), lowerKey) && !unmatched.rule.starts_with('*') ? 1 : 0);
}

std::vector<KeepAudit::Miss> KeepAudit::misses() const {
    std::vector<Miss> all;
    for (const Unmatched& unmatched : m_unmatched)
        for (const auto& [group, meant] : unmatched.meantByGroup)
            all.push_back({unmatched.rule, meant, group});
    return all;
}

} // namespace tidemark
