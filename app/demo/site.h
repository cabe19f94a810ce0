#pragma once

#include "core/connection/connection.h"

#include <random>

namespace tidemark {

/// A simulated web site. Each page view reads a cached fragment, and on a miss renders and stores it. Some views
/// also touch a session, or ask a second service, which is never deployed, for a price. Lives on the demo's thread.
class Site {
public:
    static constexpr int firstVersion = 41;

    Site(const Target& target, const std::stop_token& stop);

    /// Leaves what a retired feature wrote weeks ago, with no TTL.
    void abandonReports();
    /// Serves some page views with the given release of the code. Returns how many came from the cache.
    int serve(int version, int views);
    /// A crawler reads archive pages that nobody has read before, or will again.
    void crawl(int version, int views);
    /// Switches the server's policy. For LFU it then browses quickly, as a site that had long run so would have.
    void switchPolicy(int version, BytesView policy);

private:
    static Bytes fragmentKey(int version, int page);
    [[nodiscard]] BytesView render(int page) const;
    int choosePage();

    Connection m_connection;
    std::mt19937 m_random;
    std::vector<std::size_t> m_sizes; ///< by page
    Bytes m_markup;
    std::int64_t m_crawled = 0;
};

} // namespace tidemark
