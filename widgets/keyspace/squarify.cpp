#include "widgets/keyspace/squarify.h"

#include <algorithm>
#include <numeric>

namespace tidemark {

std::vector<QRectF> squarify(const std::vector<double>& sizes, QRectF area) {
    std::vector<QRectF> tiles;
    tiles.reserve(sizes.size());
    for (auto first = sizes.begin(); first != sizes.end();) {
        // A strip along the shorter side takes tiles for as long as that makes its worst one squarer.
        const double left = std::reduce(first, sizes.end());
        const bool upright = area.width() >= area.height();
        const double side = upright ? area.height() : area.width();
        const double depth = upright ? area.width() : area.height();
        const auto worstShape = [&](auto end) {
            const double sum = std::reduce(first, end);
            const double thickness = depth * sum / left;
            return std::max(side * *first / sum / thickness, thickness * sum / (side * *(end - 1)));
        };
        auto end = first + 1;
        while (end != sizes.end() && worstShape(end + 1) <= worstShape(end))
            ++end;
        const double sum = std::reduce(first, end);
        const double thickness = depth * sum / left;
        for (double along = 0; first != end; ++first) {
            const double length = side * *first / sum;
            tiles.push_back(upright ? QRectF(area.left(), area.top() + along, thickness, length)
                                    : QRectF(area.left() + along, area.top(), length, thickness));
            along += length;
        }
        area.adjust(upright ? thickness : 0, upright ? 0 : thickness, 0, 0);
    }
    return tiles;
}

} // namespace tidemark
