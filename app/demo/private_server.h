#pragma once

#include "app/demo/keeper.h"
#include "core/connection/target.h"

#include <QTemporaryDir>

#include <optional>

namespace tidemark {

/// A real Redis or Valkey server of our own, on a Unix socket in a folder that only this user can enter. It ends and
/// its folder goes when this object does, or when the program dies in any way.
class PrivateServer {
public:
    /// Starts it without waiting for it to listen. `settings` are further lines of redis.conf. Throws Failure.
    explicit PrivateServer(const QStringList& settings, const QStringList& arguments = {});

    [[nodiscard]] Target target() const;
    [[nodiscard]] QString folder() const { return m_folder.path(); }

private:
    QTemporaryDir m_folder;
    std::optional<Keeper> m_keeper;
};

} // namespace tidemark
