#pragma once

#include "core/layout/preview.h"
#include "core/model/picture.h"

// A picture's figures in the words that both programs use. What is not known is a dash.
namespace tidemark {

QString keyCountText(const Figure& keys);
QString byteCountText(const std::optional<Figure>& bytes);
QString lastUsedText(const Verdict& verdict);
/// When the generation would be gone if nothing renewed it.
QString expiryText(const Measure& measure, double now);
QString familyText(const Generation& generation);
/// "v43 current, 2 dead (540 MB)"
QString familySummary(const Picture& picture, std::size_t family);
/// For its keys that are in no generation.
QString databaseText(const DatabaseLoad& database);
QString patternsText(const Generation& generation);
/// What a plan shows of each generation, so that a person can see a mistake before it happens.
QStringList planHeadings();
QStringList planRow(const Generation& generation);
/// The same for each pattern that a sweep has found.
QStringList sweepHeadings();
QStringList sweepRow(const PatternLoad& found);
/// One sentence on the keys that wait for the owner's answer.
QString heldBackText(const Plan& plan);
QString prefixText(BytesView prefix);
/// "about 12,000 keys, 70 MB"
QString catchText(const Preview::Catch& caught, bool exact);
/// "446 MB of 512 MB · noeviction"
QString memoryText(const Picture& picture);
/// "Redis 7.0.15 · primary · db 0 · 0.4 ms"
QString serverText(const Picture& picture);

} // namespace tidemark
