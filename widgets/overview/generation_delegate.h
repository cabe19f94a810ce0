#pragma once

#include "widgets/overview/generation_model.h"

#include <QStyledItemDelegate>

namespace tidemark {

/// Paints the generation table's cells: swatches, state pills and bars.
class GenerationDelegate : public QStyledItemDelegate {
public:
    GenerationDelegate(const GenerationModel& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) {}

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    /// Returns the room that is left for the name.
    QRectF paintSwatch(QPainter& painter, QRectF cell, const GenerationModel::Row& row) const;
    /// Returns the room that is left for the percentage.
    QRectF paintShare(QPainter& painter, QRectF cell, const GenerationModel::Row& row) const;

    const GenerationModel& m_model;
};

} // namespace tidemark
