#include "core/discovery/calendar.h"

#include "core/discovery/tokens.h"

#include <QDate>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>

namespace tidemark {
namespace {

/// Without the text that all of them start with, such as "day-".
QStringList varyingParts(std::span<const BytesView> values) {
    BytesView common = values.front().substr(0, runOf(values.front(), isNotDigit));
    for (const BytesView value : values)
        common = commonStart(common, value);
    QStringList parts;
    for (const BytesView value : values)
        parts << QString::fromLatin1(QByteArrayView(value.substr(wholeWords(common).size())));
    return parts;
}

bool namesAPeriod(const QString& text) {
    static const QRegularExpression form(
        R"(^(?:(?:[a-z]{0,2}20[1-4]\d(?:[-_/:]?(?:[wq]\d\d?|[0-5]\d)|[-_/:]\d)?)" // a year, month, week or quarter
        R"(|(?:[wq]?\d\d?)[-_/]20[1-4]\d|q[1-4])"
        R"(|20\d\d([-_/:]?)[01]\d\1[0-3]\d[-_t]?[0-2]\d(?:[03]0(?:00)?)?)" // an hour
        R"(|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun))"
        R"((?:[a-z]*(?:day|ary|ber)|ch|il|e|y|ust)?[-_]?\d{0,4}))$)",
        QRegularExpression::CaseInsensitiveOption);
    return text.contains(form);
}

/// In order, if every value is a date in one of the usual forms.
std::vector<QDate> datesOf(QStringList texts) {
    static const QRegularExpression notDigits(R"(^[a-zA-Z]+|[-_/:.])");
    texts.replaceInStrings(notDigits, "");
    for (const char* form : {"yyyyMMdd", "ddMMyyyy", "MMddyyyy", "yyMMdd"}) {
        std::vector<QDate> dates;
        const bool century = BytesView(form).size() == 8;
        for (const QString& text : std::as_const(texts)) {
            if (text.size() != std::ssize(BytesView(form)))
                break;
            const QDate date = QDate::fromString(text, form).addYears(century ? 0 : 100);
            if (!date.isValid() || date.year() < 2015 || date.year() > 2049)
                break;
            dates.push_back(date);
        }
        if (std::ssize(dates) == texts.size()) {
            std::ranges::sort(dates);
            return dates;
        }
    }
    return {};
}

bool areCalendarDays(const std::vector<QDate>& dates) {
    std::size_t regular = 0;
    for (std::size_t i = 1; i < dates.size(); ++i) {
        const QDate from = dates[i - 1];
        const qint64 days = from.daysTo(dates[i]);
        const bool overAWeekend = from.dayOfWeek() >= Qt::Friday && days <= 3;
        const bool aMonth = from.addMonths(1) == dates[i] || from.addDays(1).addMonths(1) == dates[i].addDays(1);
        regular += days == 1 || days == 7 || overAWeekend || aMonth ? 1 : 0;
    }
    return regular * 2 >= dates.size() - 1;
}

/// Unix times rounded to a window, or divided by one.
bool areWindows(const QStringList& texts) {
    std::vector<double> numbers;
    for (const QString& text : texts)
        numbers.push_back(static_cast<double>(text.toLongLong()));
    std::ranges::sort(numbers);
    const double first = numbers.front();
    const bool consecutive = numbers.back() - first == static_cast<double>(numbers.size() - 1);
    const bool dayNumbers = first > 18'000 && first < 30'000;
    if (consecutive && numbers.size() > 1)
        return dayNumbers || first > 400'000;
    const bool unixTimes = (first > 1e9 && first < 4e9) || (first > 1e12 && first < 4e12);
    return unixTimes &&
           (keepsTime(numbers) || std::ranges::all_of(numbers, [](double n) { return std::fmod(n, 60) == 0; }));
}

} // namespace

bool namesPeriods(std::span<const BytesView> values) {
    const QStringList texts = varyingParts(values);
    if (std::ranges::all_of(texts, namesAPeriod))
        return true;
    const std::vector<QDate> dates = datesOf(texts);
    return dates.empty() ? areWindows(texts) : areCalendarDays(dates);
}

bool keepsTime(std::span<const double> moments) {
    if (moments.size() < 3)
        return false;
    std::vector<double> steps;
    for (std::size_t i = 1; i < moments.size(); ++i)
        steps.push_back(moments[i] - moments[i - 1]);
    std::ranges::sort(steps);
    const double usual = steps[steps.size() / 2];
    const auto steady = std::ranges::count_if(steps, [&](double step) { return std::abs(step - usual) < usual / 100; });
    constexpr double shortestPeriod = 55;
    return usual > shortestPeriod && steady >= 2 && steady * 3 >= std::ssize(steps) * 2;
}

} // namespace tidemark
