#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <stop_token>
#include <utility>

namespace tidemark {

/// Hands the newest value from one thread to another. A value that nobody took is replaced.
template <typename T>
class Mailbox {
public:
    void put(T value) {
        const std::scoped_lock lock(m_mutex);
        m_value = std::move(value);
        m_filled.notify_all();
    }

    std::optional<T> take() {
        const std::scoped_lock lock(m_mutex);
        return std::exchange(m_value, std::nullopt);
    }

    [[nodiscard]] std::optional<T> peek() const {
        const std::scoped_lock lock(m_mutex);
        return m_value;
    }

    /// Takes a value as soon as there is one; empty after `seconds` or a stop request.
    std::optional<T> await(double seconds, const std::stop_token& stop = {}) {
        std::unique_lock lock(m_mutex);
        m_filled.wait_for(lock, stop, std::chrono::duration<double>(seconds), [this] { return m_value.has_value(); });
        return std::exchange(m_value, std::nullopt);
    }

private:
    mutable std::mutex m_mutex;
    std::condition_variable_any m_filled;
    std::optional<T> m_value;
};

} // namespace tidemark
