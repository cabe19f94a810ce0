#include "core/layout/preview.h"

#include <algorithm>
#include <map>

namespace tidemark {

std::vector<Bytes> Preview::versionNames() const {
    std::vector<Bytes> names;
    std::ranges::transform(versions, std::back_inserter(names), &Catch::version);
    return names;
}

Preview::Catch Preview::total() const {
    constexpr std::size_t mostExamples = 3;
    Catch all;
    for (const Catch& version : versions) {
        all.keys += version.keys;
        all.bytes += version.bytes;
        if (all.examples.size() < mostExamples)
            all.examples.push_back(version.examples.front());
    }
    return all;
}

Preview previewOf(const Scheme& scheme, KeySample sample) {
    constexpr std::size_t mostExamples = 3;
    Preview preview;
    std::map<BytesView, Preview::Catch> versions;
    std::size_t caught = 0;
    for (const SampledKey& key : sample) {
        const Scheme::Place place = scheme.place(key.name);
        Preview::Catch* into = place.kind == KeyKind::Kept ? &preview.kept : &preview.other;
        if (place.kind == KeyKind::Generation) {
            into = &versions[place.name];
            ++caught;
        }
        into->keys += key.weight;
        into->bytes += key.weight * key.bytes;
        if (into->examples.size() < mostExamples)
            into->examples.push_back(key.name);
        preview.exact = preview.exact && key.weight == 1;
    }
    for (auto& [version, found] : versions) {
        found.version = version;
        preview.versions.push_back(std::move(found));
    }
    std::ranges::stable_sort(preview.versions, std::greater(), &Preview::Catch::keys);
    preview.likeIds = versions.size() > Scheme::mostVersions || (versions.size() > 50 && caught < versions.size() * 5);
    return preview;
}

} // namespace tidemark
