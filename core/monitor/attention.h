#pragma once

namespace tidemark {

/// How closely a server is watched.
enum class Attention {
    OnScreen,   ///< each second, for a person
    Unattended, ///< as thoroughly, but every few seconds while the keyspace is calm, and it never gives up
    Background, ///< a poll and a sample every few seconds, and no walk
};

/// Seconds between looks at a calm server.
constexpr double calmIntervalOf(Attention attention) {
    return attention == Attention::OnScreen ? 1 : 6;
}

} // namespace tidemark
