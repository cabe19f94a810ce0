#pragma once

#include "core/model/picture.h"

#include <functional>

namespace tidemark {

/// Pictures that are further apart than this many seconds have a gap between them.
constexpr double longestStep = 10;
/// A "version" with fewer keys is more likely an id or a token, which must not be stored.
constexpr double fewestKeysToStore = 10;

/// A moment that the charts mark.
struct Event {
    enum class Kind { Deploy, Rollback, Purge, Limit }; // stored by number

    double unixTime = 0;
    Kind kind = Kind::Deploy;
    Bytes subject; ///< the version, or the new limit
    Family family;
    Bytes familyName; ///< where the server had several

    [[nodiscard]] QString kindText() const;
    /// With the subject.
    [[nodiscard]] QString label() const;
};

/// For Past::deploys.
std::multimap<double, Family> deploysAmong(const std::vector<Event>& events);

/// Finds deploys, rollbacks and limit changes by comparing each picture with the one before. No I/O.
class EventSpotter {
public:
    /// A generation's place in the order of birth.
    using BirthOrder = std::function<std::optional<std::uint32_t>(const GenerationId&)>;

    std::vector<Event> changesIn(const Picture& picture, double unixTime, const BirthOrder& born);
    [[nodiscard]] bool hasLooked() const { return m_present.has_value(); }

private:
    void noteDeploys(const Picture& picture, double unixTime, const BirthOrder& born, std::vector<Event>& changes);
    void noteReturn(const Picture& picture, const Generation& current, double unixTime, const BirthOrder& born,
                    std::vector<Event>& changes);

    std::map<std::pair<Family, Bytes>, Bytes> m_current; ///< by family, with its name
    std::optional<std::set<GenerationId>> m_present;     ///< at the last picture
    std::set<std::pair<int, QString>> m_sources;         ///< the databases walked by then, with their layouts
    bool m_walked = false;
    std::optional<std::int64_t> m_maxMemory;
};

} // namespace tidemark
