#pragma once

#include <QString>

#include <exception>
#include <stdexcept>

// Jobs are straight blocking code. They end early by one of these two, which the job's owner catches.
namespace tidemark {

/// The job cannot go on. The message is one sentence for a person.
class Failure : public std::runtime_error {
public:
    enum class Kind {
        Fault,   ///< may pass by itself: the link, a restart, a busy server
        Login,   ///< trying again will not help until a person changes the connection
        Refusal, ///< Tidemark's own rules forbid it
    };

    explicit Failure(const QString& sentence, Kind kind = Kind::Fault)
        : std::runtime_error(sentence.toStdString()), m_kind(kind) {}

    [[nodiscard]] QString message() const { return QString::fromUtf8(what()); }
    [[nodiscard]] Kind kind() const { return m_kind; }

private:
    Kind m_kind;
};

/// The job was asked to stop, which is not a failure.
class Cancelled : public std::exception {};

} // namespace tidemark
