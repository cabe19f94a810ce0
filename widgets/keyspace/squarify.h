#pragma once

#include <QRectF>

#include <vector>

namespace tidemark {

/// Divides the area in proportion to the sizes, which are above zero and largest first, into nearly square tiles.
std::vector<QRectF> squarify(const std::vector<double>& sizes, QRectF area);

} // namespace tidemark
