#pragma once

#include "core/purge/purge.h"
#include "tests/support/test_server.h"

namespace tidemark {

/// Purges in this process, and calls `midway` once, when some keys have gone.
inline Report purgeWith(const TestServer& server, const Order& order, const RulesSource& rules,
                        const std::function<void()>& midway) {
    bool called = false;
    return purge({.target = server.target(),
                  .rules = rules,
                  .order = order,
                  .progress =
                      [&](const Progress& progress) {
                          if (progress.step == Progress::Step::Deleting && progress.done >= 1000 &&
                              !std::exchange(called, true))
                              midway();
                      }},
                 {});
}

inline Rules accepted() {
    return {.accepted = true};
}

} // namespace tidemark
