#pragma once

#include <QCoreApplication>

namespace tidemark {

/// The translation context of all text that is not in a widget class.
struct Tr {
    Q_DECLARE_TR_FUNCTIONS(Tidemark)
};

} // namespace tidemark
