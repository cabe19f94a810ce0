#pragma once

#include "core/health/findings.h"
#include "widgets/offers.h"
#include "widgets/parts/parts.h"

#include <QScrollArea>

namespace tidemark {

/// A card for each cause, with its evidence, buttons for what the window can do, and a fix to copy.
class FindingsPage : public QScrollArea {
    Q_OBJECT

public:
    explicit FindingsPage(Requests& requests);
    void display(const Dashboard& dashboard);

private:
    struct Card {
        QFrame* frame = nullptr;
        QLabel* title = nullptr;
        QLabel* id = nullptr;
        QLabel* detail = nullptr;
        QLabel* fix = nullptr;
        QWidget* fixRow = nullptr;
        OfferButton* offer = new OfferButton("cardOffer");
        OfferButton* purge = new OfferButton("cardPurge");
    };

    void addCard();
    void displayCard(const Card& card, const Topic& topic, const Dashboard& dashboard);

    Requests& m_requests;
    QBoxLayout* m_list = column(10, {14, 10, 14, 0});
    std::vector<Card> m_cards;
};

} // namespace tidemark
