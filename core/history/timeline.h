#pragma once

#include "core/history/event.h"
#include "core/model/picture.h"

namespace tidemark {

struct Archive;
struct ArchivedPoint;
struct PurgeLog;

/// What the charts show: memory by layer, and rates, over time. Older points are thinned with their peaks kept, so
/// memory stays bounded. Owned by the window's thread.
class Timeline {
public:
    static constexpr double keptSeconds = 30 * 86400;

    using LayerId = std::uint32_t;

    struct Point {
        double unixTime = 0;
        bool afterGap = false; ///< nobody watched between the point before and this one
        bool isReconstructed = false;
        bool isRough = false; ///< so much of it is assumed that it dates nothing
        double used = 0;
        std::optional<double> limit;
        Rates rates;
        /// The largest generations, or with none the largest prefixes, and the rest of other databases.
        std::vector<std::pair<LayerId, double>> layers;
        double lesserGenerations = 0; ///< those that are not in `layers`
        double lesserDead = 0;        ///< the part of those that was dead
    };
    /// Returns what is new, as it would be stored.
    Archive add(const Picture& picture, double unixTime);
    /// Puts what was stored before what has been added.
    void restore(const Archive& archive);
    /// In place of the present one. It shows only where nothing was recorded.
    void setReconstruction(const Archive& past);
    /// In place of the present ones.
    void setPurges(const PurgeLog& log);
    /// For a timeline that nobody looks at.
    void forgetBefore(double unixTime);
    /// The next point does not join the last.
    void interrupt() { m_interrupted = true; }

    /// At most about `most` points from `since` on. Each stands for an interval, and is its peak.
    [[nodiscard]] std::vector<Point> points(double since, std::size_t most) const;
    [[nodiscard]] const std::vector<Event>& events() const { return m_events; }
    /// The same two, with the reconstruction in their gaps.
    [[nodiscard]] std::vector<Point> story(double since, std::size_t most) const;
    [[nodiscard]] std::vector<Event> storyEvents() const;
    /// From when on the story explains the present.
    [[nodiscard]] double storyStart(double unixNow) const;
    /// For about how long memory has been at or above this share of the limit, if the story shows it cross.
    [[nodiscard]] std::optional<double> secondsOver(double share) const;
    /// Ids are given in the order of birth, and never change.
    [[nodiscard]] std::optional<LayerId> idOf(const GroupId& group) const;
    [[nodiscard]] const GroupId& group(LayerId id) const { return m_groups.at(id); }

private:
    LayerId admit(const GroupId& group);
    void addLayers(const Picture& picture, Point& point);
    void addStorable(const Picture& picture, const Point& point, Archive& news) const;
    void addEvent(const Event& event);
    Point pointFrom(const ArchivedPoint& archived);
    void reviseEstimates(const Point& better);

    std::vector<Point> m_points;
    std::vector<Event> m_events;
    std::vector<Point> m_rebuiltPoints;
    std::vector<Event> m_rebuiltEvents;
    std::optional<double> m_estimatedSince; ///< while all that has been added rests on first estimates
    std::vector<GroupId> m_groups;
    std::map<GroupId, LayerId> m_ids;
    bool m_interrupted = true;
    bool m_gapToStore = false;

    EventSpotter m_spotter;
};

} // namespace tidemark
