#pragma once

#include "core/health/findings.h"
#include "widgets/parts/parts.h"

#include <QScrollArea>

namespace tidemark {

/// Every finding, with its evidence, its explanation and a fix to copy.
class FindingsPage : public QScrollArea {
    Q_OBJECT

public:
    FindingsPage();
    void display(const std::vector<Finding>& findings);

private:
    struct Card {
        QFrame* frame = nullptr;
        QLabel* title = nullptr;
        QLabel* id = nullptr;
        QLabel* detail = nullptr;
        QLabel* fix = nullptr;
        QWidget* fixRow = nullptr;
    };

    void addCard();

    QBoxLayout* m_list = column(10, {14, 10, 14, 0});
    std::vector<Card> m_cards;
};

} // namespace tidemark
