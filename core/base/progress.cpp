#include "core/base/progress.h"

#include "core/base/format.h"
#include "core/base/tr.h"

#include <array>

namespace tidemark {

QString progressText(const Progress& progress) {
    const auto done = static_cast<double>(std::min(progress.done, progress.total));
    const auto total = static_cast<double>(progress.total);
    if (progress.step == Progress::Step::Waiting)
        return Tr::tr("Waiting for the previous generation to go quiet: %1 of %2")
            .arg(durationText(done), durationText(total));
    if (progress.step == Progress::Step::AwaitingFork)
        return Tr::tr("Waiting for a background save to end, because it hides reads: %1 so far")
            .arg(durationText(static_cast<double>(progress.done)));
    const std::array texts{Tr::tr("Measuring %1 of %2"), Tr::tr("Checking %1 of %2"), Tr::tr("Deleting %1 of %2")};
    return texts.at(static_cast<std::size_t>(progress.step)).arg(countText(done), keysText(total));
}

} // namespace tidemark
