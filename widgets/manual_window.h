#pragma once

#include <QWidget>

namespace tidemark {

/// The pages of docs/, which are built into the program.
class ManualWindow : public QWidget {
    Q_OBJECT

public:
    explicit ManualWindow(QWidget* parent);
};

} // namespace tidemark
