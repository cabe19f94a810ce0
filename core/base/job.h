#pragma once

#include "core/base/failure.h"
#include "core/base/result.h"

#include <condition_variable>
#include <mutex>
#include <thread>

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
    [[nodiscard]] bool isFull() const {
        const std::scoped_lock lock(m_mutex);
        return m_value.has_value();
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

/// The one way to run work on another thread. Its methods are for the thread that made it. Starting it again or
/// destroying it cancels the work and waits for it, so a job is declared after whatever its work uses.
template <typename T = void>
class Job {
public:
    void start(std::function<T(const std::stop_token&)> work) {
        reset();
        m_thread = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
            try {
                m_outcome.put(Result<void>().transform([&] { return work(stop); }));
            } catch (const Failure& failure) {
                m_outcome.put(error(failure.message()));
            } catch (const Cancelled&) {
                return;
            }
        });
    }
    void cancel() { m_thread.request_stop(); }
    void reset() {
        m_thread = {};
        m_outcome.take();
    }

    /// Started, and its outcome not yet taken.
    [[nodiscard]] bool isPending() const { return m_thread.joinable(); }
    [[nodiscard]] bool isDone() const { return m_outcome.isFull(); }
    /// Once: what the work returned, or why it failed.
    std::optional<Result<T>> take() {
        if (isDone())
            m_thread.join();
        return isPending() ? std::nullopt : m_outcome.take();
    }

private:
    Mailbox<Result<T>> m_outcome;
    std::jthread m_thread;
};

} // namespace tidemark
