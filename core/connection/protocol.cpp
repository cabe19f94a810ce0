#include "core/connection/protocol.h"

#include "core/base/failure.h"
#include "core/base/tr.h"
#include "core/connection/write_fault.h"

#include <QRegularExpression>
#include <fmt/compile.h>
#include <hiredis.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace tidemark {
namespace {

bool changesNothing(std::span<const BytesView> words) {
    using Command = std::pair<BytesView, BytesView>;
    constexpr std::array<Command, 22> reads{{{"OBJECT", ""},
                                             {"TYPE", ""},
                                             {"MEMORY", "USAGE"},
                                             {"SCAN", ""},
                                             {"RANDOMKEY", ""},
                                             {"PTTL", ""},
                                             {"INFO", ""},
                                             {"DBSIZE", ""},
                                             {"PING", ""},
                                             {"GETRANGE", ""},
                                             {"AUTH", ""},
                                             {"SELECT", ""},
                                             {"READONLY", ""},
                                             {"CLIENT", "LIST"},
                                             {"CLIENT", "SETNAME"},
                                             {"CONFIG", "GET"},
                                             {"CLUSTER", "INFO"},
                                             {"CLUSTER", "GETSLOTMIGRATIONS"},
                                             {"CLUSTER", "NODES"},
                                             {"SENTINEL", "MASTER"},
                                             {"SENTINEL", "REPLICAS"},
                                             {"SENTINEL", "GET-MASTER-ADDR-BY-NAME"}}};
    return std::ranges::any_of(reads, [&](const Command& read) {
        return read.first == words[0] && (read.second.empty() || (words.size() > 1 && read.second == words[1]));
    });
}

/// hiredis allocates an array from its header alone, so 13 bytes from a server could reserve gigabytes.
redisReplyObjectFunctions* boundedFunctions() {
    static const redisReplyObjectFunctions plain = [] {
        const std::unique_ptr<redisReader, void (*)(redisReader*)> reader(redisReaderCreate(), redisReaderFree);
        return *reader->fn;
    }();
    static redisReplyObjectFunctions bounded = [] {
        redisReplyObjectFunctions functions = plain;
        // The length is an int in hiredis 0.14 and a size_t from 1.0.
        functions.createArray = [](const redisReadTask* task, auto length) -> void* {
            const bool deep = task->parent != nullptr && task->parent->parent != nullptr;
            const std::size_t most = deep ? 64 : ReplyReader::mostElements;
            return static_cast<std::size_t>(length) > most ? nullptr : plain.createArray(task, length);
        };
        return functions;
    }();
    return &bounded;
}

BytesView textOf(const redisReply* reply) {
    return reply->str == nullptr ? BytesView() : BytesView(reply->str, reply->len);
}

std::vector<BytesView> stringsOf(const redisReply* array) {
    std::vector<BytesView> strings(array->elements);
    std::ranges::transform(std::span(array->element, array->elements), strings.begin(), textOf);
    return strings;
}

} // namespace

void Commands::add(std::span<const BytesView> words) {
    // redisFormatCommandArgv goes through printf, which took a sixth of a walk's time.
    fmt::memory_buffer encoded;
    fmt::format_to(fmt::appender(encoded), FMT_COMPILE("*{}\r\n"), words.size());
    for (const BytesView word : words)
        fmt::format_to(fmt::appender(encoded), FMT_COMPILE("${}\r\n{}\r\n"), word.size(), word);
    m_wire.append(encoded.data(), encoded.size());
    ++m_count;
    m_writes = m_writes || !changesNothing(words);
}

void Commands::append(const Commands& more) {
    m_wire += more.m_wire;
    m_count += more.m_count;
    m_writes = m_writes || more.m_writes;
}

void Reply::Free::operator()(redisReply* reply) const {
    freeReplyObject(reply);
}

bool Reply::isNil() const {
    return m_reply->type == REDIS_REPLY_NIL;
}

bool Reply::isError() const {
    return m_reply->type == REDIS_REPLY_ERROR;
}

bool Reply::isDenial() const {
    // Services and proxies each have their own words for it.
    static const QRegularExpression words(
        R"(^(NOPERM|(ERR )?(unknown|unsupported)|ERR .*\bcommand\b.*\b(not (available|allowed|supported)|disabled)))",
        QRegularExpression::CaseInsensitiveOption);
    return isError() && QString::fromLatin1(QByteArrayView(text().substr(0, 200))).contains(words);
}

bool Reply::isRedirect() const {
    return isError() && std::ranges::any_of(std::array{"MOVED ", "ASK ", "TRYAGAIN", "CLUSTERDOWN", "READONLY "},
                                            [this](const char* word) { return text().starts_with(word); });
}

std::vector<BytesView> Reply::strings() const {
    return stringsOf(m_reply.get());
}

std::vector<std::vector<BytesView>> Reply::lists() const {
    std::vector<std::vector<BytesView>> all(m_reply->elements);
    std::ranges::transform(std::span(m_reply->element, m_reply->elements), all.begin(), stringsOf);
    return all;
}

std::optional<std::int64_t> Reply::integer() const {
    return m_reply->type == REDIS_REPLY_INTEGER ? std::optional<std::int64_t>(m_reply->integer) : std::nullopt;
}

BytesView Reply::text() const {
    return textOf(m_reply.get());
}

std::optional<Reply::Page> Reply::page() const {
    if (m_reply->type != REDIS_REPLY_ARRAY || m_reply->elements != 2 || m_reply->element[1]->type != REDIS_REPLY_ARRAY)
        return std::nullopt;
    Page page;
    const BytesView cursor = textOf(m_reply->element[0]);
    if (std::from_chars(cursor.data(), cursor.data() + cursor.size(), page.cursor).ec != std::errc())
        return std::nullopt;
    page.keys = stringsOf(m_reply->element[1]);
    return page;
}

void Reply::fail(const char* command) const {
    if (isDenial() && text().starts_with("NOPERM"))
        throw Failure(
            Tr::tr("The server does not allow %1: grant it to this user, or log in as another.").arg(command));
    if (isDenial())
        throw Failure(Tr::tr("The server does not allow %1 for any user, so it is too old, is a proxy or has turned it "
                             "off: connect straight to a Redis 4 or later that has it.")
                          .arg(command));
    if (const auto fault = writeFaultIn(*this))
        throw Failure(Tr::tr("The server refuses %1, and every write, because %2: see its log, and try again when "
                             "that is put right.")
                          .arg(command, *fault));
    if (!isError())
        throw Failure(Tr::tr("The answer to %1 is not one that Redis gives: check the address.").arg(command));
    if (text().starts_with("LOADING"))
        throw Failure(Tr::tr("The server is still loading its data: try again when it has finished."));
    throw Failure(Tr::tr("The server answered %1 with: %2").arg(command, printable(text().substr(0, 200))));
}

BytesView fieldIn(const std::vector<BytesView>& fields, BytesView name) {
    for (std::size_t i = 0; i + 1 < fields.size(); i += 2)
        if (fields[i] == name)
            return fields[i + 1];
    return {};
}

ReplyReader::ReplyReader() : m_reader(redisReaderCreateWithFunctions(boundedFunctions()), redisReaderFree) {
    m_reader->maxbuf = 1 << 20;
}

void ReplyReader::feed(BytesView received) {
    m_bytesFed += received.size();
    m_bytesSinceReply += received.size();
    redisReaderFeed(m_reader.get(), received.data(), received.size());
}

std::size_t ReplyReader::bytesRead() const {
    return m_bytesFed - (m_reader->len - m_reader->pos);
}

Result<std::optional<Reply>> ReplyReader::next() {
    void* reply = nullptr;
    const bool broken = redisReaderGetReply(m_reader.get(), &reply) != REDIS_OK;
    if (reply != nullptr) {
        m_bytesSinceReply = 0;
        return std::optional(Reply(static_cast<redisReply*>(reply)));
    }
    if (m_reader->err == REDIS_ERR_OOM || m_bytesSinceReply > mostBytes)
        return error(Tr::tr("sent a reply of over 64 MB or a million elements"));
    if (broken)
        return error(Tr::tr("does not speak the Redis protocol"));
    return std::nullopt;
}

} // namespace tidemark
