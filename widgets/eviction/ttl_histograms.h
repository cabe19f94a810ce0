#pragma once

#include "core/model/picture.h"

#include <QWidget>

#include <memory>

namespace tidemark {

/// For each generation: how long its keys have left, the share with no TTL, and when it would be gone by itself.
class TtlHistograms : public QWidget {
    Q_OBJECT

public:
    TtlHistograms();
    void display(std::shared_ptr<const Picture> picture);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void paintRow(QPainter& painter, const QRectF& area, const Generation& generation) const;
    [[nodiscard]] double nameWidth() const;
    [[nodiscard]] QRectF bucketIn(const QRectF& area, std::size_t bucket) const;

    std::shared_ptr<const Picture> m_picture;
    std::span<const Generation> m_shown;
    double m_longestName = 0; ///< in pixels
};

} // namespace tidemark
