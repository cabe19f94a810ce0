#include "core/layout/preview.h"

#include "core/layout/pattern.h"

#include <algorithm>
#include <map>
#include <set>

namespace tidemark {
namespace {

/// Ids have hardly any keys each, and very many of them share a scope. So do the versions of many pools,
/// but those have more keys.
struct ScopeTally {
    std::size_t versions = 0;
    std::size_t keys = 0;

    [[nodiscard]] bool isLikeIds() const { return versions > 50 && keys < versions * 5; }
};

} // namespace

std::vector<Bytes> Preview::versionNames() const {
    std::vector<Bytes> names;
    std::set<BytesView> seen;
    for (const Catch& caught : versions)
        if (seen.insert(caught.version).second)
            names.push_back(caught.version);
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
    std::map<std::pair<BytesView, BytesView>, Preview::Catch> versions;
    std::map<BytesView, ScopeTally> scopes;
    for (const SampledKey& key : sample) {
        const Scheme::Place place = scheme.place(key.name);
        Preview::Catch* into = place.kind == KeyKind::Kept ? &preview.kept : &preview.other;
        if (place.kind == KeyKind::Generation) {
            into = &versions[{place.scope, place.name}];
            ScopeTally& scope = scopes[place.scope];
            scope.versions += into->examples.empty() ? 1 : 0;
            ++scope.keys;
        }
        into->keys += key.weight;
        into->bytes += key.weight * key.bytes;
        if (into->examples.size() < mostExamples)
            into->examples.push_back(place.kind == KeyKind::Generation ? key.name : discreetName(key.name));
        preview.exact = preview.exact && key.weight == 1;
    }
    for (auto& [name, found] : versions) {
        found.scope = name.first;
        found.version = name.second;
        preview.versions.push_back(std::move(found));
    }
    std::ranges::stable_sort(preview.versions, std::greater(), &Preview::Catch::keys);
    preview.scopes = scopes.size() - scopes.count("");
    preview.likeIds = std::ranges::any_of(scopes, [](const auto& entry) { return entry.second.isLikeIds(); });
    return preview;
}

} // namespace tidemark
