#include "core/history/reconstruction.h"

#include "core/history/beginning.h"

#include <algorithm>
#include <ranges>

namespace tidemark {
namespace {

constexpr std::size_t mostDated = 100;
constexpr std::size_t mostLayers = 16;
constexpr int steps = 150;
constexpr double shortestStory = 600;

struct Growth {
    const Generation* generation = nullptr;
    std::optional<Beginning> beginning; ///< with none, it is drawn as it is now

    [[nodiscard]] double shareAt(double moment) const {
        return beginning ? static_cast<double>(std::ranges::lower_bound(beginning->arrivals, moment) -
                                               beginning->arrivals.begin()) /
                               static_cast<double>(beginning->arrivals.size())
                         : 1;
    }
};

/// Of used memory. Nothing says when those keys came.
double unversionedShare(const Picture& picture) {
    double bytes = 0;
    for (const DatabaseLoad& database : picture.databases)
        bytes += database.unversioned.byteCount();
    return bytes / static_cast<double>(*picture.memory.used);
}

ArchivedPoint pointAt(double moment, const std::vector<Growth>& growths, const Picture& picture) {
    ArchivedPoint archived{.point = {.isReconstructed = true,
                                     .isRough = unversionedShare(picture) > 0.2,
                                     .used = static_cast<double>(*picture.memory.used),
                                     .limit = picture.memory.limit}};
    Timeline::Point& point = archived.point;
    for (const Growth& growth : growths) {
        const Generation& generation = *growth.generation;
        const double share = growth.shareAt(moment);
        const double bytes = generation.measure.byteCount() * share;
        point.used -= generation.footprint * (1 - share);
        if (archived.generations.size() < mostLayers) {
            archived.generations.emplace_back(generation.id, bytes);
        } else {
            point.lesserGenerations += bytes;
            point.lesserDead += generation.verdict.state == State::Dead ? bytes : 0;
        }
    }
    for (const DatabaseLoad& database : picture.databases)
        if (database.number != picture.keyspace.database)
            archived.generations.emplace_back(GenerationId{{}, {.database = database.number}},
                                              database.unversioned.byteCount());
    return archived;
}

} // namespace

Archive reconstruct(const Picture& picture, double unixNow) {
    const double now = picture.keyspace.evidence.now;
    std::vector<Growth> growths;
    growths.reserve(picture.generations.size());
    for (const Generation& generation : picture.generations)
        growths.push_back({&generation});
    std::ranges::stable_sort(growths, std::greater(),
                             [](const Growth& growth) { return growth.generation->footprint; });
    double firstDeploy = now;
    for (Growth& growth : growths | std::views::take(mostDated)) {
        growth.beginning = beginningOf(picture, *growth.generation);
        firstDeploy = std::min(firstDeploy, growth.beginning ? growth.beginning->deployedAt : now);
    }
    const double start = firstDeploy - (now - firstDeploy) / 12;
    // One that had stopped by the first deploy, or was in use before it, was there all along. Of others it is a guess.
    double all = 0;
    double guessed = 0;
    for (const auto& [generation, beginning] : growths) {
        all += generation->footprint;
        guessed += !beginning && now - generation->verdict.age.value_or(0) > firstDeploy + (now - firstDeploy) / 12
                       ? generation->footprint
                       : 0;
    }
    Archive past;
    if (now - firstDeploy < shortestStory || guessed > all / 5 || !picture.memory.used || picture.server.gap ||
        unversionedShare(picture) > 0.5)
        return past;

    std::set<double> moments;
    for (int step = 0; step <= steps; ++step)
        moments.insert(start + (now - start) * step / steps);
    for (const auto& [generation, beginning] : growths | std::views::take(mostLayers)) {
        if (!beginning)
            continue;
        moments.insert(std::min(now, beginning->deployedAt));
        past.events.push_back({unixNow - now + beginning->deployedAt, Event::Kind::Deploy, generation->id.version,
                               generation->id.family, picture.familyCount() > 1 ? generation->familyName : Bytes()});
    }
    for (const double moment : moments)
        past.points.emplace_back(pointAt(moment, growths, picture)).point.unixTime = unixNow - now + moment;
    return past;
}

} // namespace tidemark
