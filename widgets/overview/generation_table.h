#pragma once

#include "widgets/overview/generation_model.h"
#include "widgets/requests.h"

#include <QTableView>

namespace tidemark {

/// The table of generations, with each row's menu of actions.
class GenerationTable : public QTableView {
    Q_OBJECT

public:
    explicit GenerationTable(Requests& requests);

    /// The rows take their colours from the stack, and refer to it until the next call.
    void display(const Dashboard& dashboard, const Stack& stack);
    /// The height that shows as many whole rows as fit in `most`.
    [[nodiscard]] int heightWithin(int most) const;

protected:
    void resizeEvent(QResizeEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void fitColumns();
    void act(int row);
    void openMenu(const Generation& generation, const QPoint& where);

    Requests& m_requests;
    GenerationModel* m_model = new GenerationModel(this);
    Rules m_rules;
    QString m_server; ///< where there are several
    std::shared_ptr<const Picture> m_picture;
    bool m_canPurge = false;
};

} // namespace tidemark
