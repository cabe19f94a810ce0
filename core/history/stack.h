#pragma once

#include "core/history/timeline.h"

namespace tidemark {

/// How one layer of memory is drawn and named, in the chart and in the table alike.
struct LayerLook {
    enum class Fill { Coloured, Dead, Older, OlderDead, Rest };

    Fill fill = Fill::Rest;
    std::size_t shade = 0; ///< picks the colour or the hatching, which no neighbour has
    GroupId group;
    QString name;
    QString note; ///< "current", "dead", "gone"

    bool operator==(const LayerLook&) const = default;
};

/// The stacked chart as numbers: at most eight layers, which at every point add up to used memory.
struct Stack {
    static constexpr std::size_t mostLayers = 8;
    static constexpr std::size_t colours = mostLayers - 1;

    struct Layer {
        LayerLook look;
        std::vector<double> bytes; ///< by point
    };

    std::vector<Timeline::Point> points;
    std::vector<Layer> layers; ///< bottom first
    std::vector<Event> events;

    /// That of its own layer, or else of the one that it is merged into.
    [[nodiscard]] LayerLook lookOf(const GroupId& group, bool isDead) const;
};

Stack stackOf(const Timeline& timeline, const Picture& picture, double since);

} // namespace tidemark
