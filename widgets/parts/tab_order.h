#pragma once

#include <QWidget>

namespace tidemark {

/// Makes Tab go through everything in the widget as it is laid out: left to right, and top to bottom.
void tabAsLaidOut(QWidget* widget);

} // namespace tidemark
