#include "core/monitor/walker.h"

#include "core/base/failure.h"
#include "core/base/wait.h"
#include "core/census/observe.h"

namespace tidemark {

Walker::Walker(const Target& target, const Rules& rules, Depth depth, Urgency urgency,
               const std::shared_ptr<OwnReads>& ownReads)
    : m_urgency(urgency), m_thread([=, this](const std::stop_token& stop) {
          try {
              Server server(target, stop, ownReads);
              Walk walk{.evidence = openEvidence(server, rules), .before = server.info(), .startedAt = clockNow()};
              server.setUrgency(urgency);
              walk.tally = walkKeyspace(server, rules, depth, walk.evidence,
                                        [this](const Progress& progress) { m_progress = progress.ratio(); });
              walk.gap = server.gap();
              m_result.put(std::move(walk));
          } catch (const Failure& failure) {
              m_result.put(error(failure.message()));
          } catch (const Cancelled&) {
              return;
          }
          m_done = true;
      }) {}

} // namespace tidemark
