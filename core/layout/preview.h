#pragma once

#include "core/layout/sampled_key.h"
#include "core/layout/scheme.h"

namespace tidemark {

/// What a scheme makes of a sample of keys, scaled up to the whole keyspace.
struct Preview {
    struct Catch {
        Bytes version;
        double keys = 0;
        double bytes = 0;
        std::vector<Bytes> examples;
        Bytes scope;
    };

    std::vector<Catch> versions; ///< one for each scope that has the version; most keys first
    std::size_t scopes = 0;
    Catch kept;
    Catch other;
    bool exact = true;    ///< the sample is the whole keyspace
    bool likeIds = false; ///< very many versions in one scope, with hardly any keys each

    /// Each once, whatever its scopes.
    [[nodiscard]] std::vector<Bytes> versionNames() const;
    [[nodiscard]] Catch total() const;
};

Preview previewOf(const Scheme& scheme, KeySample sample);

} // namespace tidemark
