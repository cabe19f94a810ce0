#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

struct redisReader;
struct redisReply;

// The Redis protocol through hiredis, with no I/O.
namespace tidemark {

/// Commands encoded for one write.
class Commands {
public:
    Commands() = default;
    Commands(std::initializer_list<BytesView> words) { add(words); }

    void add(std::initializer_list<BytesView> words) { add(std::span(words.begin(), words.size())); }
    void add(std::span<const BytesView> words);

    void append(const Commands& more);

    [[nodiscard]] const Bytes& wire() const { return m_wire; }
    [[nodiscard]] std::size_t count() const { return m_count; }
    /// True unless every command is known to change nothing.
    [[nodiscard]] bool writes() const { return m_writes; }

private:
    Bytes m_wire;
    std::size_t m_count = 0;
    bool m_writes = false;
};

/// One reply. Reading it as the wrong type gives nothing, so an odd server cannot crash the caller.
class Reply {
public:
    explicit Reply(redisReply* owned) : m_reply(owned) {}

    [[nodiscard]] bool isNil() const;
    [[nodiscard]] bool isError() const;
    /// An error which says that the command is forbidden, renamed, unknown or not offered here.
    [[nodiscard]] bool isDenial() const;
    /// An error which says that this node does not serve the key, or no longer takes writes.
    [[nodiscard]] bool isRedirect() const;
    [[nodiscard]] std::optional<std::int64_t> integer() const;
    /// The bytes of a string, status or error.
    [[nodiscard]] BytesView text() const;

    /// The elements of an array.
    [[nodiscard]] std::vector<BytesView> strings() const;

    /// The elements of each array in an array.
    [[nodiscard]] std::vector<std::vector<BytesView>> lists() const;

    struct Page {
        std::uint64_t cursor = 0;
        std::vector<BytesView> keys; ///< valid while the reply lives
    };
    /// This reply as one to SCAN.
    [[nodiscard]] std::optional<Page> page() const;

    /// Throws the Failure that says what the server answered to `command`.
    [[noreturn]] void fail(const char* command) const;

private:
    struct Free {
        void operator()(redisReply* reply) const;
    };
    std::unique_ptr<redisReply, Free> m_reply;
};

using Replies = std::vector<Reply>;

/// The value for a name, in a list of names and values by turns. Empty if it is not there.
BytesView fieldIn(const std::vector<BytesView>& fields, BytesView name);

/// Turns received bytes into replies, in bounded memory. After an error it is of no further use.
class ReplyReader {
public:
    static constexpr std::size_t mostElements = 1'000'000;
    static constexpr std::size_t mostBytes = 64 << 20;

    ReplyReader();

    void feed(BytesView received);
    /// The next reply if all of it has arrived.
    Result<std::optional<Reply>> next();
    /// How many of all the bytes it was fed have gone into replies.
    [[nodiscard]] std::size_t bytesRead() const;

private:
    std::unique_ptr<redisReader, void (*)(redisReader*)> m_reader;
    std::size_t m_bytesFed = 0;
    std::size_t m_bytesSinceReply = 0;
};

} // namespace tidemark
