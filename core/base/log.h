#pragma once

#include <QLoggingCategory>

namespace tidemark {

/// Never log a password or a key name.
Q_DECLARE_LOGGING_CATEGORY(logTidemark)

/// Sends all messages, Qt's too, to a rotating file named after the program. Where none can be written, drops them.
void startLogging(const QString& program);

} // namespace tidemark
