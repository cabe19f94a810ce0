#pragma once

#include "widgets/parts/parts.h"

namespace tidemark {

/// One figure, with its name above and its evidence below.
class Tile : public QFrame {
public:
    static constexpr auto unknown = "–";

    Tile(const QString& name, std::initializer_list<QWidget*> beside);
    void display(const QString& value, const QString& note, const char* tone = "");

private:
    QLabel* m_value = plainLabel({}, "", scaledFont(1.7, QFont::DemiBold));
    ElidedLabel* m_note = new ElidedLabel("muted", scaledFont(0.92));
};

} // namespace tidemark
