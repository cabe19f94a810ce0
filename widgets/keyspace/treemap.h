#pragma once

#include "core/model/inventory.h"

#include <QWidget>

namespace tidemark {

/// The branches of one pattern as tiles, sized by memory and coloured by last use. The table offers the same to the
/// keyboard.
class Treemap : public QWidget {
    Q_OBJECT

public:
    Treemap();
    /// Refers to the tree until the next call.
    void display(const PatternTree* tree, bool namesDatabases);

signals:
    void chosen(const tidemark::PatternTree* branch);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    bool event(QEvent* event) override;

private:
    struct Tile {
        QRectF box;
        const PatternTree* branch = nullptr; ///< null for the small ones together
        PatternLoad load;
    };

    [[nodiscard]] std::vector<Tile> tiles() const;
    [[nodiscard]] QString nameOf(const Tile& tile) const;
    void paintTile(QPainter& painter, const Tile& tile) const;

    const PatternTree* m_tree = nullptr;
    bool m_namesDatabases = false;
};

/// The colours of last use side by side, each as wide as its share of the bytes.
void paintAges(QPainter& painter, const QRectF& box, const BytesByAge& byAge);
/// "120 MB today, 3 MB longer ago"
QString agesText(const BytesByAge& byAge);

} // namespace tidemark
