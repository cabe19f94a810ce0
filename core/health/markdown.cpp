#include "core/health/markdown.h"

#include "core/base/format.h"
#include "core/base/tr.h"
#include "core/model/wording.h"

#include <QDateTime>
#include <QRegularExpression>

#include <ranges>

namespace tidemark {
namespace {

/// An invisible joiner after @ and in :// keeps a chat from making a mention or a link of a name.
QString plainMarkdown(QString text) {
    static const QRegularExpression marks(R"(([\\`*_\[\]<>|~&!#$]))");
    text.replace(marks, R"(\\1)");
    return text.replace('@', "@\u2060").replace("://", ":\u2060//").replace("www.", "www\u2060.");
}

} // namespace

QString chatText(const QString& sentence) {
    static const QRegularExpression plain(R"(^\(?[A-Za-z0-9'·…-]+([.,][0-9]+)*[%).,;:]*$)");
    QStringList words = sentence.simplified().split(' ', Qt::SkipEmptyParts);
    for (QString& word : words) {
        if (word.contains(plain))
            continue;
        for (const auto& [mark, lookAlike] :
             {std::pair{"`", "ˋ"}, {"<", "‹"}, {">", "›"}, {"&", "＆"}, {"@", "＠"}, {"://", ":\u2060//"}})
            word.replace(mark, lookAlike);
        word = '`' + word + '`';
    }
    return words.join(' ');
}

QString markdownOf(const QString& name, const Picture& picture, const std::vector<Finding>& findings) {
    constexpr std::size_t mostRows = 15;
    const Finding headline = headlineOf(picture, findings);
    const auto ratio = picture.memory.ratio();
    QStringList lines{
        "**" + plainMarkdown(name + ": " + headline.title) + "**",
        {},
        plainMarkdown(headline.detail),
        {},
        "- " + plainMarkdown(Tr::tr("Memory: %1")
                                 .arg((ratio ? picture.memory.ratioText() + ", " : QString()) + memoryText(picture)))};
    if (const auto hits = picture.server.rates.hitRatio())
        lines << "- " + Tr::tr("Hit ratio: %1; refused writes: %2/s")
                            .arg(percentText(*hits, 1), rateText(picture.server.rates.refusedWrites.value_or(0)));
    for (const Topic& topic : topicsOf(findings))
        if (BytesView(topic.lead.id) != headline.id)
            lines << "- " + plainMarkdown(topic.lead.title + ' ' + topic.detail());
    if (!picture.generations.empty())
        lines << QString() << Tr::tr("| Generation | State | Keys | Memory | Last used |")
              << "| --- | --- | ---: | ---: | --- |";
    for (const Generation& generation : picture.generations | std::views::take(mostRows))
        lines << "| " +
                     QStringList{plainMarkdown((picture.familyCount() > 1 ? familyText(generation) + ' ' : QString()) +
                                               printable(generation.id.version)),
                                 stateText(generation.verdict.state), keyCountText(generation.measure.keys),
                                 byteCountText(generation.measure.bytes), lastUsedText(generation.verdict)}
                         .join(" | ") +
                     " |";
    if (picture.generations.size() > mostRows)
        lines << Tr::tr("| and %1 more | | | | |").arg(picture.generations.size() - mostRows);
    lines << QString()
          << plainMarkdown(serverText(picture)) + " · " +
                 QDateTime::currentDateTimeUtc().toString("yyyy-MM-dd HH:mm:ss 'UTC'");
    return lines.join('\n') + '\n';
}

} // namespace tidemark
