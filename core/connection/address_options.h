#pragma once

#include "core/connection/target.h"

#include <map>

namespace tidemark {

/// What an address chooses besides its host. Each thing can be said in several places, and in several clients'
/// words; two that disagree are refused, since either could be the one that the application goes by.
class AddressOptions {
public:
    enum class Part { Database, User, Password, Tls, Service, SentinelUser, SentinelPassword };

    /// An empty value says nothing.
    void set(Part part, const Bytes& value);
    /// One option from a query or a connection string. The value is absent if there was no equals sign.
    void add(const QString& name, const std::optional<Bytes>& value);
    [[nodiscard]] bool has(Part part) const { return m_parts.contains(part); }

    /// Or the first thing that is wrong, in words that repeat no password.
    [[nodiscard]] Result<Target> appliedTo(Target target) const;

private:
    void refuse(const QString& sentence);

    std::map<Part, Bytes> m_parts;
    std::optional<QString> m_problem;
    int m_added = 0;
    bool m_pastPassword = false;
};

} // namespace tidemark
