#pragma once

#include "core/base/bytes.h"

namespace tidemark {

/// A piece of a key that could be a version, going by its looks alone.
struct Token {
    enum class Look {
        Numbered, ///< v12, 1.4.2, 2.0-rc1
        Date,     ///< 2025-06-08
        Integer,  ///< 7
        Hex,      ///< a1b2c3d, 061
        Opaque,   ///< a long random build id, which may run straight on into the rest of the key
    };

    Look look = Look::Integer;
    std::size_t start = 0;
    std::size_t end = 0;
};

/// Every reading of the key's first few words and of its last. One place can have several.
std::vector<Token> tokensOf(BytesView key);

} // namespace tidemark
