#include "app/demo/site.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace tidemark {
namespace {

constexpr int pages = 7400;
constexpr double medianFragmentBytes = 4900;
constexpr std::size_t largestFragment = 32 << 10;
constexpr int visitors = 1500;
constexpr int prices = 600;
constexpr int viewsPerPrice = 10;
constexpr std::size_t priceBytes = 5000;
constexpr int viewsPerSessionWrite = 20;
constexpr std::size_t sessionBytes = 1200;
constexpr BytesView week = "604800";
constexpr BytesView archiveSeconds = "45";
constexpr BytesView halfHour = "1800";

} // namespace

Site::Site(const Target& target, const std::stop_token& stop)
    : m_connection(target, stop), m_random(std::random_device()()), m_markup(largestFragment, 'x') {
    std::lognormal_distribution<double> size(std::log(medianFragmentBytes), 0.45);
    for (int page = 0; page < pages; ++page)
        m_sizes.push_back(std::min(largestFragment, static_cast<std::size_t>(size(m_random))));
}

void Site::abandonReports() {
    constexpr int reports = 1400;
    constexpr std::size_t reportBytes = 7000;
    constexpr BytesView idle = "3542400"; // 41 days
    m_connection.ask({"SET", "report:0", BytesView(m_markup).substr(0, reportBytes)});
    const Bytes value(m_connection.ask({"DUMP", "report:0"}).text());
    Commands commands{"UNLINK", "report:0"};
    for (int report = 0; report < reports; ++report)
        commands.add({"RESTORE", "report:" + std::to_string(report) + ":pdf", "0", value, "IDLETIME", idle});
    m_connection.call(commands);
}

int Site::serve(int version, int views) {
    std::vector<int> viewed(views);
    std::ranges::generate(viewed, [this] { return choosePage(); });
    Commands reads;
    for (const int page : viewed)
        reads.add({"GET", fragmentKey(version, page)});
    const Replies cached = m_connection.call(reads);

    // Like a real site, it carries on when a write is refused.
    Commands writes;
    for (std::size_t i = 0; i < viewed.size(); ++i) {
        if (cached[i].isNil())
            writes.add({"SET", fragmentKey(version, viewed[i]), render(viewed[i]), "EX", week});
        if (m_random() % viewsPerPrice == 0)
            writes.add({"SET", "pricing:2.3.0:quote:" + std::to_string(m_random() % prices),
                        BytesView(m_markup).substr(0, priceBytes), "EX", week});
        if (m_random() % viewsPerSessionWrite == 0)
            writes.add({"SET", "session:" + std::to_string(m_random() % visitors),
                        BytesView(m_markup).substr(0, sessionBytes), "EX", halfHour});
    }
    m_connection.call(writes);
    return static_cast<int>(std::ranges::count(cached, false, &Reply::isNil));
}

void Site::crawl(int version, int views) {
    Commands commands;
    for (int i = 0; i < views; ++i) {
        const Bytes key = "frag:v" + std::to_string(version) + ":archive:" + std::to_string(m_crawled++);
        commands.add({"GET", key});
        commands.add({"SET", key, m_markup, "EX", archiveSeconds});
    }
    m_connection.call(commands);
}

void Site::switchPolicy(int version, BytesView policy) {
    constexpr int rounds = 25;
    m_connection.ask({"CONFIG", "SET", "maxmemory-policy", policy});
    Commands browsing;
    for (int page = 0; page < pages; ++page)
        browsing.add({"EXPIRE", fragmentKey(version, page), week}); // a use that is not a hit, so it makes no spike
    for (int round = 0; round < (policy.ends_with("lfu") ? rounds : 1); ++round)
        m_connection.call(browsing);
}

Bytes Site::fragmentKey(int version, int page) {
    constexpr std::array kinds{"product", "category", "article", "search"};
    return "frag:v" + std::to_string(version) + ':' + kinds.at(page % kinds.size()) + ':' + std::to_string(page);
}

BytesView Site::render(int page) const {
    return BytesView(m_markup).substr(0, m_sizes[page]);
}

int Site::choosePage() {
    // Low page numbers are somewhat more popular.
    return std::min(pages - 1, static_cast<int>(pages * std::pow(std::generate_canonical<double, 32>(m_random), 1.15)));
}

} // namespace tidemark
