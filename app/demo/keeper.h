#pragma once

#include <QStringList>

namespace tidemark {

/// A shell that runs ./redis-server in a folder. It ends the server and removes the folder when this object goes, or
/// when the program dies in any way.
class Keeper {
public:
    /// Throws Failure.
    Keeper(const QString& folder, const QStringList& arguments);
    ~Keeper();
    Q_DISABLE_COPY_MOVE(Keeper)

private:
    int m_process = 0;
    int m_lifeline = -1;
};

} // namespace tidemark
