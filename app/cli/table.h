#pragma once

#include <QStringList>

namespace tidemark {

/// Rows of text in aligned columns. `alignment` has an l or an r for each column.
QString tableText(const QList<QStringList>& rows, QStringView alignment);

} // namespace tidemark
