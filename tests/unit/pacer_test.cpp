#include "core/connection/pacer.h"
#include "tests/support/test.h"

#include <deque>

using namespace tidemark;

namespace {

constexpr std::size_t sliceWork = 200;
constexpr std::size_t sliceBytes = 5000;

/// The seconds between slices after a simulated minute, on a path whose narrowest part takes `service` for each.
double settledInterval(double roundTrip, double service) {
    Pacer pacer;
    pacer.noteRoundTrip(roundTrip);
    std::deque<std::pair<double, double>> inFlight; // when each was sent, and when it is answered
    double freeAt = 0;
    int slices = 0;
    for (double now = 0; now < 60;) {
        const bool maySend = inFlight.size() < pacer.depth();
        if (maySend && (inFlight.empty() || pacer.nextSend() < inFlight.front().second)) {
            now = std::max(now, pacer.nextSend());
            freeAt = std::max(freeAt, now) + service;
            inFlight.emplace_back(now, freeAt + roundTrip);
            pacer.sent(now, sliceWork);
            ++slices;
        } else {
            now = inFlight.front().second;
            pacer.answered(now, now - inFlight.front().first, sliceWork, sliceBytes);
            inFlight.pop_front();
        }
    }
    return 60.0 / slices;
}

} // namespace

/// In simulated time.
class PacerTest : public QObject {
    Q_OBJECT

private slots:
    void aNarrowLinkIsKeptFull() {
        const double service = sliceBytes / (20e6 / 8);
        QCOMPARE_LT(settledInterval(0.03, service), service * 1.2);
    }

    void aSlowServerNearbyIsGivenRest() { QCOMPARE_GT(settledInterval(0.0001, 0.002), 0.0039); }

    void aQueueWidensThePaceOnANarrowLinkToo() {
        Pacer pacer;
        pacer.noteRoundTrip(0.03);
        pacer.answered(0, 0.032, sliceWork, sliceBytes);
        const double before = pacer.secondsPerKey();
        for (int answer = 1; answer <= 100; ++answer)
            pacer.answered(answer * 0.01, 0.034, sliceWork, sliceBytes);
        QCOMPARE_GT(pacer.secondsPerKey(), before * 4);
    }
};

QTEST_GUILESS_MAIN(PacerTest)
#include "pacer_test.moc"
