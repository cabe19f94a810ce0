#include "widgets/overview/generation_model.h"

#include "core/base/format.h"
#include "core/model/wording.h"
#include "widgets/parts/parts.h"

#include <ranges>

namespace tidemark {
namespace {

using Kind = GenerationModel::Row::Kind;

Qt::Alignment alignmentOf(int column) {
    return (column == GenerationModel::Keys || column == GenerationModel::Size ? Qt::AlignRight : Qt::AlignLeft) |
           Qt::AlignVCenter;
}

} // namespace

void GenerationModel::display(const Dashboard& dashboard) {
    // The old rows point into the old picture, and the view may look at them until they are replaced.
    const auto old = std::exchange(m_picture, dashboard.snapshot.picture);
    m_timeline = &dashboard.timeline;
    replaceRows();
    emit headerDataChanged(Qt::Horizontal, Share, Share);
}

void GenerationModel::toggleRest() {
    m_unfolded = !isUnfolded();
    replaceRows();
}

bool GenerationModel::isUnfolded() const {
    return m_unfolded.value_or(m_picture && m_picture->generations.empty());
}

void GenerationModel::replaceRows() {
    std::vector<Row> rows = makeRows();
    const int before = rowCount();
    const auto after = static_cast<int>(rows.size());
    if (after > before)
        beginInsertRows({}, before, after - 1);
    else if (after < before)
        beginRemoveRows({}, after, before - 1);
    m_rows = std::move(rows);
    if (after > before)
        endInsertRows();
    else if (after < before)
        endRemoveRows();
    if (after > 0)
        emit dataChanged(index(0, 0), index(after - 1, ColumnCount - 1));
}

std::vector<GenerationModel::Row> GenerationModel::makeRows() const {
    constexpr std::size_t mostPrefixes = 50;
    std::vector<Row> rows;
    if (!m_picture)
        return rows;
    const Picture& picture = *m_picture;
    for (const Generation& generation : picture.generations)
        rows.push_back({Kind::Generation, GroupId::of(generation.id), &generation, generation.measure.keys,
                        generation.measure.bytes});
    if (picture.kept.keys.value > 0)
        rows.push_back({.kind = Kind::Kept, .keys = picture.kept.keys, .bytes = picture.kept.bytes});
    // The overhead is whatever is left of used memory, so the margins of this sum are those of the rows above.
    const auto overhead = picture.overhead ? std::optional(Figure{.value = *picture.overhead}) : std::nullopt;
    rows.push_back(
        {.kind = Kind::Rest,
         .keys = picture.other.keys,
         .bytes = overhead ? Figure{.value = overhead->value + picture.other.byteCount()} : picture.other.bytes});
    if (!isUnfolded())
        return rows;
    for (const auto& [prefix, measure] : picture.prefixes | std::views::take(mostPrefixes))
        rows.push_back(
            {.kind = Kind::Prefix, .group = {KeyKind::Other, prefix}, .keys = measure.keys, .bytes = measure.bytes});
    rows.push_back({.kind = Kind::Overhead, .bytes = overhead});
    return rows;
}

std::optional<LayerLook> GenerationModel::look(const Row& row) const {
    const bool byPrefix = m_picture && m_picture->generations.empty();
    if (row.kind == Kind::Generation || (row.kind == Kind::Prefix && byPrefix && m_timeline->idOf(row.group)))
        return lookOf(row.group, *m_timeline, *m_picture);
    if (row.kind == Kind::Kept || row.kind == Kind::Rest)
        return LayerLook();
    return std::nullopt;
}

double GenerationModel::share(const Row& row) const {
    const auto whole = m_picture->memory.limit ? m_picture->memory.limit : m_picture->memory.used;
    return row.bytes && whole ? row.bytes->value / static_cast<double>(*whole) : 0;
}

int GenerationModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_rows.size());
}

int GenerationModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QString GenerationModel::text(const Row& row, int column) const {
    const auto kind = static_cast<std::size_t>(row.kind);
    const Generation* generation = row.generation;
    switch (column) {
    case Name:
        return std::array{generation != nullptr
                              ? generation->name.chopped(versionText(row.group.name).size()) + printable(row.group.name)
                              : QString(),
                          tr("Kept keys"), tr("Other and overhead"), prefixText(row.group.name), tr("Overhead")}
            .at(kind);
    case Status:
        return generation != nullptr ? Picture::reason(*generation)
                                     : std::array{QString(), tr("not cache, or kept by a rule; never deleted"),
                                                  tr("outside the layout; never deleted"), QString(),
                                                  tr("the server's own memory, and other databases")}
                                           .at(kind);
    case Keys:
        return row.keys ? keyCountText(*row.keys) : QString();
    case Size:
        return byteCountText(row.bytes);
    case Share:
        return row.bytes ? percentText(share(row)) : QString();
    case LastUsed:
        return generation != nullptr ? lastUsedText(generation->verdict) : QString();
    case Expires:
        return generation != nullptr ? expiryText(generation->measure, m_picture->keyspace.evidence.now) : QString();
    default:
        return {};
    }
}

QString GenerationModel::toolTip(const Row& row, int column) const {
    if (column == Actions)
        return row.generation != nullptr ? tr("Mark as current, pin or purge") : QString();
    if (column == Size && row.bytes)
        return tr("%1 bytes by MEMORY USAGE. A margin is a 95% one.").arg(countText(row.bytes->value));
    if (column != Status || row.generation == nullptr)
        return column == Name || column == Status ? text(row, column) : QString();
    const Verdict& verdict = row.generation->verdict;
    QStringList lines{text(row, column)};
    if (const Doubts& doubts = m_picture->keyspace.evidence.doubts; !doubts.empty() && verdict.state == State::Unsure)
        lines << doubts.remedies();
    if (verdict.witness && verdict.state == State::Live)
        lines << tr("Last used key: %1").arg(printable(BytesView(*verdict.witness).substr(0, 200)));
    lines << tr("Patterns: %1").arg(patternsText(*row.generation));
    if (verdict.state == State::Dead)
        lines << tr("This rests on a sample. A purge checks every key first.");
    return lines.join('\n');
}

QVariant GenerationModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || !m_picture)
        return {};
    const Row& row = m_rows.at(index.row());
    switch (role) {
    case Qt::DisplayRole:
        return text(row, index.column());
    case Qt::AccessibleTextRole:
        if (index.column() == Actions)
            return toolTip(row, Actions);
        return index.column() == Status && row.generation != nullptr
                   ? stateText(row.generation->verdict.state) + ", " + text(row, Status)
                   : text(row, index.column());
    case Qt::ToolTipRole:
        return plainToolTip(toolTip(row, index.column()));
    case Qt::TextAlignmentRole:
        return alignmentOf(index.column()).toInt();
    default:
        return {};
    }
}

QVariant GenerationModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(section).toInt();
    if (role != Qt::DisplayRole || orientation != Qt::Horizontal)
        return {};
    const QString share = m_picture && !m_picture->memory.limit ? tr("Share of used") : tr("Share of limit");
    return std::array{tr("Generation"), tr("State"),   tr("Keys"), tr("Memory"), share,
                      tr("Last used"),  tr("Expires"), QString()}
        .at(section);
}

} // namespace tidemark
