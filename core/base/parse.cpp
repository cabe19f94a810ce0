#include "core/base/parse.h"

#include "core/base/bytes.h"
#include "core/base/tr.h"

#include <QRegularExpression>

#include <cmath>
#include <map>

namespace tidemark {
namespace {

constexpr double largest = 1e15;

QString quoted(const QString& text) {
    return '"' + printable(text.trimmed().left(60).toStdString()) + '"';
}

bool fits(const QString& text, const char* pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern)).match(text).hasMatch();
}

/// `complaint` is the answer when the text is no number at all.
Result<double> parseNumber(QString text, const QString& complaint) {
    text = text.simplified();
    if (fits(text, R"([1-9]\d{0,2},\d{3})"))
        return error(Tr::tr("%1 could mean %2 or %3: write one of those.")
                         .arg(quoted(text), QString(text).remove(','), QString(text).replace(',', '.')));
    if (fits(text, R"(\d{1,3}([, _']\d{3})+(\.\d+)?)") && !text.startsWith('0'))
        text.remove(QRegularExpression("[, _']"));
    if (!fits(text, R"(\d{1,18}([.,]\d+)?|[.,]\d+)"))
        return error(complaint);
    return text.replace(',', '.').toDouble();
}

QString withoutSuffix(const QString& text, const char* pattern) {
    return text.trimmed().remove(QRegularExpression(pattern));
}

} // namespace

Result<std::int64_t> parseSize(const QString& text) {
    static const QRegularExpression form(R"(^([^a-z]*)(?:([kmgt])(b|ib|i)?|b|bytes?)?$)");
    const QString complaint = Tr::tr("%1 is not a size: write it like 512mb, 1.5 GB or 5.7kb.").arg(quoted(text));
    const auto match = form.match(text.simplified().toLower());
    if (!match.hasMatch())
        return error(complaint);
    const auto number = parseNumber(match.captured(1), complaint);
    if (!number)
        return error(number.error());
    const auto power = match.captured(2).isEmpty() ? 0 : QString("kmgt").indexOf(match.captured(2)) + 1;
    const double bytes = *number * std::pow(match.captured(3).isEmpty() ? 1000.0 : 1024.0, power);
    if (bytes > largest)
        return error(Tr::tr("%1 is more than a petabyte: check the unit.").arg(quoted(text)));
    return std::llround(bytes);
}

Result<std::int64_t> parseLimit(const QString& text) {
    return parseSize(text).and_then([&](std::int64_t bytes) -> Result<std::int64_t> {
        if (bytes < 100'000)
            return error(
                Tr::tr("%1 is only %2 bytes, which is too small for a limit: write it with its unit, like 512mb.")
                    .arg(quoted(text), QString::number(bytes)));
        return bytes;
    });
}

Result<double> parseDuration(const QString& text) {
    static const QRegularExpression part(
        R"(\G([\d.,]+) ?(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?|$)(?![a-z]) ?)");
    static const std::map<QChar, double> units{{'s', 1}, {'m', 60}, {'h', 3600}, {'d', 86400}, {'w', 604800}};
    const QString complaint = Tr::tr("%1 is not a duration: write it like 90s, 2m or 1h30m.").arg(quoted(text));
    if (fits(text.simplified(), R"([\d.,]+ ?M)"))
        return error(Tr::tr("%1 could mean minutes or months: write it like 2m or 60d.").arg(quoted(text)));
    const QString tidy = text.simplified().toLower();
    double seconds = 0;
    qsizetype read = 0;
    for (const auto& match : part.globalMatch(tidy)) {
        const QString unit = match.captured(2);
        const auto number = parseNumber(match.captured(1), complaint);
        if (!number)
            return error(number.error());
        if (unit.isEmpty() && read > 0) // "1h30" leaves the unit to a guess
            return error(complaint);
        seconds += *number * (unit == "ms" ? 0.001 : units.at(unit.isEmpty() ? 's' : unit[0]));
        read = match.capturedEnd();
    }
    if (read == 0 || read != tidy.size())
        return error(complaint);
    if (seconds <= 0 || seconds > 3650 * units.at('d'))
        return error(Tr::tr("%1 is out of range: give a duration above zero and under ten years.").arg(quoted(text)));
    return seconds;
}

Result<std::int64_t> parseCount(const QString& text) {
    QString digits = text.simplified();
    if (fits(digits, R"(\d{1,6}([.,]\d{1,2})? ?[kKmM])")) // thousands and millions, as in a size with no b
        return parseSize(digits);
    if (fits(digits, R"([1-9]\d{0,2}([,. _']\d{3})+)"))
        digits.remove(QRegularExpression(R"(\D)"));
    if (!fits(digits, R"(\d{1,12})"))
        return error(Tr::tr("%1 is not a count: write a whole number like 32269.").arg(quoted(text)));
    return digits.toLongLong();
}

Result<double> parseFactor(const QString& text) {
    return parseNumber(withoutSuffix(text, "[xX×]$"),
                       Tr::tr("%1 is not a number: write it like 1.5.").arg(quoted(text)));
}

Result<double> parsePercent(const QString& text) {
    const QString complaint = Tr::tr("%1 is not a percentage from 1 to 100: write it like 75.").arg(quoted(text));
    return parseNumber(withoutSuffix(text, "%$"), complaint).and_then([&](double percent) -> Result<double> {
        if (percent < 1 || percent > 100)
            return error(complaint);
        return percent / 100;
    });
}

} // namespace tidemark
