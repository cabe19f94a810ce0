#include "widgets/overview/generation_delegate.h"

#include "core/base/format.h"
#include "widgets/overview/gauges.h"
#include "widgets/parts/theme.h"

#include <QPainter>

namespace tidemark {
namespace {

using Kind = GenerationModel::Row::Kind;

QRectF paintPill(QPainter& painter, const QRectF& cell, State state) {
    painter.save();
    painter.setFont(scaledFont(0.9, QFont::DemiBold));
    const QFontMetricsF metrics(painter.font());
    const QRectF pill(cell.left(), cell.center().y() - metrics.height() / 2 - 2.5,
                      metrics.horizontalAdvance(stateText(State::Current)) + 20, metrics.height() + 5);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().tint(theme().of(state), 0.15));
    painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2);
    painter.setPen(theme().of(state));
    painter.drawText(pill, Qt::AlignCenter, stateText(state));
    painter.restore();
    return cell.adjusted(pill.width() + 10, 0, 0, 0);
}

void paintLastUses(QPainter& painter, const QRectF& strip, const std::vector<int>& counts, const QColor& colour) {
    if (counts.empty())
        return;
    const double most = std::max(1, std::ranges::max(counts));
    const double step = strip.width() / static_cast<double>(counts.size());
    painter.fillRect(QRectF(strip.left(), strip.bottom(), strip.width(), 1), theme().line);
    // By the root, so that a long tail shows beside the peak at the end.
    for (double left = strip.left(); const int count : counts) {
        const double height = count > 0 ? std::max(2.0, strip.height() * std::sqrt(count / most)) : 0;
        painter.fillRect(QRectF(left, strip.bottom() - height, step - 1, height), colour);
        left += step;
    }
}

void paintDots(QPainter& painter, const QPointF& centre) {
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme().muted);
    for (const double shift : {-5.5, 0.0, 5.5})
        painter.drawEllipse(centre + QPointF(shift, 0), 1.6, 1.6);
}

} // namespace

QRectF GenerationDelegate::paintSwatch(QPainter& painter, QRectF cell, const GenerationModel::Row& row) const {
    cell.setLeft(cell.left() + (row.isInner ? 14 : 0));
    painter.setPen(Qt::NoPen);
    if (const auto look = m_model.look(row)) {
        painter.setBrush(theme().brushOf(*look, painter.device()->devicePixelRatioF()));
        painter.drawRoundedRect(QRectF(cell.left(), cell.center().y() - 7, 14, 14), 3, 3);
    }
    cell.setLeft(cell.left() + (row.kind == Kind::Family ? 2 : 24));
    if (!row.isUnfolded)
        return cell;
    const QPolygonF arrow = *row.isUnfolded ? QPolygonF{{0, -2}, {8, -2}, {4, 3}} : QPolygonF{{2, -4}, {7, 0}, {2, 4}};
    painter.setBrush(theme().muted);
    painter.drawPolygon(arrow.translated(cell.left(), cell.center().y()));
    return cell.adjusted(14, 0, 0, 0);
}

QRectF GenerationDelegate::paintShare(QPainter& painter, QRectF cell, const GenerationModel::Row& row) const {
    if (const int bins = static_cast<int>(cell.width()) / 3; m_model.showsLastUses()) {
        const LayerLook look = m_model.look(row).value_or(LayerLook());
        paintLastUses(painter, {cell.left(), cell.top() + 6, bins * 3.0, cell.height() - 12},
                      m_model.lastUses(row, std::max(1, bins)),
                      look.fill == LayerLook::Fill::Coloured ? theme().colourOf(look) : theme().muted);
    } else if (const double barWidth = cell.width() - painter.fontMetrics().horizontalAdvance("100%") - 8; row.bytes) {
        const auto look = m_model.look(row);
        paintBar(painter, {cell.left(), cell.center().y() - 4, barWidth, 8}, m_model.share(row),
                 look && look->fill != LayerLook::Fill::Rest ? theme().colourOf(*look)
                                                             : theme().tint(theme().muted, 0.4));
        cell.setLeft(cell.left() + barWidth + 8);
    }
    return cell;
}

void GenerationDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const GenerationModel::Row& row = m_model.rows().at(index.row());
    painter->save();
    if (option.state.testFlag(QStyle::State_Selected) && option.widget->hasFocus())
        painter->fillRect(option.rect, theme().tint(theme().accent, 0.1));
    if (index.row() > 0)
        painter->fillRect(QRect(option.rect.topLeft(), QSize(option.rect.width(), 1)), theme().tint(theme().line, 0.6));
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setFont(option.font);

    QRectF cell = QRectF(option.rect).adjusted(10, 0, -10, 0);
    QColor colour = theme().text;
    switch (index.column()) {
    case GenerationModel::Name:
        cell = paintSwatch(*painter, cell, row);
        painter->setFont(scaledFont(1, (row.generation != nullptr && !row.isInner) || row.kind == Kind::Family
                                           ? QFont::DemiBold
                                           : QFont::Normal));
        break;
    case GenerationModel::Status:
        cell = row.generation != nullptr ? paintPill(*painter, cell, row.generation->verdict.state) : cell;
        colour = theme().muted;
        break;
    case GenerationModel::Share:
        cell = paintShare(*painter, cell, row);
        colour = theme().muted;
        break;
    case GenerationModel::Actions:
        if (row.generation != nullptr)
            paintDots(*painter, cell.center());
        break;
    default:
        break;
    }
    // A version differs from the others at its end, and a dead generation's reason ends in one.
    const bool endsInName = index.column() == GenerationModel::Name ||
                            (row.generation != nullptr && row.generation->verdict.state == State::Dead &&
                             index.data().toString() == row.generation->verdict.reason);
    const auto elision = endsInName ? Qt::ElideMiddle : Qt::ElideRight;
    const QFontMetricsF metrics(painter->font());
    QString text = index.data().toString();
    if (index.column() == GenerationModel::Name && row.generation != nullptr && !row.isInner &&
        metrics.horizontalAdvance(text) > cell.width())
        text = row.generation->name;
    painter->setPen(colour);
    painter->drawText(cell, index.data(Qt::TextAlignmentRole).toInt(),
                      metrics.elidedText(text, elision, cell.width() + 1));
    painter->restore();
}

} // namespace tidemark
