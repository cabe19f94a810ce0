#include "app/cli/table.h"

namespace tidemark {

QString tableText(const QList<QStringList>& rows, QStringView alignment) {
    QList<qsizetype> widths(alignment.size());
    for (const QStringList& row : rows)
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    QStringList lines;
    for (const QStringList& row : rows) {
        QStringList cells;
        for (qsizetype column = 0; column < row.size(); ++column)
            cells << (alignment[column] == 'r' ? row[column].rightJustified(widths[column])
                                               : row[column].leftJustified(widths[column]));
        QString line = cells.join("  ");
        while (line.endsWith(' '))
            line.chop(1);
        lines << line;
    }
    return lines.join('\n');
}

} // namespace tidemark
