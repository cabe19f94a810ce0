#pragma once

#include "core/base/bytes.h"

#include <map>

namespace tidemark {

/// Finds the keep rules that match no key, and would match some that are about to go if they were read loosely: as a
/// part of the name, in any case, as a list or as a regular expression.
class KeepAudit {
public:
    struct Miss {
        Bytes rule;
        Bytes meant;           ///< a rule that would match
        std::size_t group = 0; ///< the caller's number for a key that it would keep
    };

    explicit KeepAudit(const std::vector<Bytes>& globs);

    /// Every key must be seen, with its group if it is in a generation.
    void see(BytesView key, std::optional<std::size_t> group);
    [[nodiscard]] std::vector<Miss> misses() const;

private:
    struct Unmatched {
        Bytes rule;
        std::vector<Bytes> readings; ///< in lower case
        std::map<std::size_t, Bytes> meantByGroup;
    };
    std::vector<Unmatched> m_unmatched;
};

} // namespace tidemark
