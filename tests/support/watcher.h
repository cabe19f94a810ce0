#pragma once

#include "core/monitor/watch.h"
#include "core/settings/rule_shelf.h"
#include "tests/support/test.h"

namespace tidemark {

/// A watch, and its latest snapshot.
class Watcher {
public:
    explicit Watcher(const Target& target, const Rules& rules = {})
        : shelf(target, false, [&](Rules& own) { own = rules; }),
          watch(target, [this](int database) { return shelf.rules(database); }) {}

    const Snapshot& latest() {
        if (auto snapshot = watch.take())
            m_latest = std::move(*snapshot);
        return m_latest;
    }
    const Picture& picture() {
        waitFor([this] { return latest().picture != nullptr; });
        return *m_latest.picture;
    }
    QString states() {
        QStringList all;
        for (const Generation& generation : picture().generations)
            all << printable(generation.id.version) + '=' + stateId(generation.verdict.state);
        all.sort();
        return all.join(' ');
    }

    RuleShelf shelf;
    Watch watch;

private:
    Snapshot m_latest;
};

} // namespace tidemark
