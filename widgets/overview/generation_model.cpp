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

void GenerationModel::display(const Dashboard& dashboard, const Stack& stack) {
    // The old rows point into the old picture, and the view may look at them until they are replaced.
    const auto old = std::exchange(m_picture, dashboard.snapshot.picture);
    m_stack = &stack;
    m_axisSeconds = 0;
    for (const Generation& generation : m_picture ? std::span(m_picture->generations) : std::span<const Generation>())
        if (generation.verdict.age && !generation.isStray)
            m_axisSeconds = std::max({m_axisSeconds, 60.0, *generation.verdict.age * 1.02});
    replaceRows();
    emit headerDataChanged(Qt::Horizontal, Share, Share);
}

void GenerationModel::toggle(int row) {
    if (const Row& chosen = m_rows.at(row); chosen.isUnfolded)
        m_unfolded[chosen.group] = !*chosen.isUnfolded;
    replaceRows();
}

void GenerationModel::addFamilies(std::vector<Row>& rows) const {
    constexpr std::size_t fewGenerations = 8;
    constexpr std::size_t mostUnfolded = 20;
    const Picture& picture = *m_picture;
    const bool grouped = picture.familyCount() > 1;
    for (std::size_t family = 0; family < picture.families.size(); ++family) {
        const FamilyLoad& load = picture.families[family];
        const auto members = picture.membersOf(family);
        const bool headed = grouped && members.size() > 1;
        if (headed) {
            Row& head = rows.emplace_back(
                Row{.kind = Kind::Family,
                    .group = {KeyKind::Generation, members.front().familyName, members.front().id.family},
                    .keys = load.measure.keys,
                    .bytes = load.measure.bytes,
                    .index = family});
            const auto chosen = m_unfolded.find(head.group);
            head.isUnfolded = chosen != m_unfolded.end() ? chosen->second
                                                         : (load.needsAttention && family < mostUnfolded) ||
                                                               picture.generations.size() <= fewGenerations;
            if (!*head.isUnfolded)
                continue;
        }
        for (const Generation& generation : members)
            rows.push_back({Kind::Generation, GroupId::of(generation.id), &generation, generation.measure.keys,
                            generation.measure.bytes, family, headed});
    }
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
    addFamilies(rows);
    if (picture.kept.keys.value > 0)
        rows.push_back({.kind = Kind::Kept, .keys = picture.kept.keys, .bytes = picture.kept.bytes});
    for (std::size_t i = 0; i < picture.databases.size(); ++i)
        if (const DatabaseLoad& database = picture.databases[i];
            database.number != picture.keyspace.database && database.unversioned.keys.value > 0)
            rows.push_back({.kind = Kind::Database,
                            .group = GroupId::ofDatabase(database.number),
                            .keys = database.unversioned.keys,
                            .bytes = database.unversioned.bytes,
                            .index = i});
    const bool unfolded = m_unfolded.contains({}) ? m_unfolded.at({}) : picture.generations.empty();
    // The overhead is whatever is left of used memory, so the margins of this sum are those of the rows above.
    const auto overhead = picture.overhead ? std::optional(Figure{.value = *picture.overhead}) : std::nullopt;
    rows.push_back(
        {.kind = Kind::Rest,
         .keys = picture.other.keys,
         .bytes = overhead ? Figure{.value = overhead->value + picture.other.byteCount()} : picture.other.bytes,
         .isUnfolded = unfolded});
    if (!unfolded)
        return rows;
    for (const auto& [prefix, measure] : picture.prefixes | std::views::take(mostPrefixes))
        rows.push_back({.kind = Kind::Prefix,
                        .group = {KeyKind::Other, prefix},
                        .keys = measure.keys,
                        .bytes = measure.bytes,
                        .isInner = true});
    rows.push_back({.kind = Kind::Overhead, .bytes = overhead, .isInner = true});
    return rows;
}

std::optional<LayerLook> GenerationModel::look(const Row& row) const {
    if (row.kind == Kind::Generation || row.kind == Kind::Database ||
        (row.kind == Kind::Prefix && m_picture->generations.empty()))
        return m_stack->lookOf(row.group, row.generation != nullptr && row.generation->verdict.state == State::Dead);
    if (row.kind == Kind::Kept || row.kind == Kind::Rest)
        return LayerLook();
    return std::nullopt;
}

std::vector<int> GenerationModel::lastUses(const Row& row, std::size_t bins) const {
    if (row.generation == nullptr || !row.generation->verdict.idle)
        return {};
    const Evidence& evidence = m_picture->of(row.group.family.database).keyspace.evidence;
    return evidence.generations.at(row.generation->id).uses.histogram(evidence.now - m_axisSeconds, evidence.now, bins);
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

QString GenerationModel::nameOf(const Row& row) const {
    switch (row.kind) {
    case Kind::Generation:
        return (row.isInner || row.generation->name == versionText(row.group.name)
                    ? QString()
                    : familyText(*row.generation) + ' ') +
               printable(row.group.name);
    case Kind::Family:
        return familyText(m_picture->membersOf(row.index).front());
    case Kind::Database:
        return databaseText(m_picture->databases.at(row.index));
    case Kind::Kept:
        return tr("Kept keys");
    case Kind::Rest:
        return tr("Other and overhead");
    case Kind::Prefix:
        return prefixText(row.group.name);
    case Kind::Overhead:
        break;
    }
    return tr("Overhead");
}

QString GenerationModel::statusOf(const Row& row) const {
    switch (row.kind) {
    case Kind::Generation:
        return Picture::reason(*row.generation);
    case Kind::Family:
        return familySummary(*m_picture, row.index) + " · " + printable(row.group.family.layout);
    case Kind::Kept:
        return tr("not cache, or kept by a rule; never deleted");
    case Kind::Database:
    case Kind::Rest:
        return tr("in no generation; see Keyspace");
    case Kind::Overhead:
        return tr("the server's own memory");
    case Kind::Prefix:
        break;
    }
    return {};
}

QString GenerationModel::text(const Row& row, int column) const {
    const Generation* generation = row.generation;
    switch (column) {
    case Name:
        return nameOf(row);
    case Status:
        return statusOf(row);
    case Keys:
        return row.keys ? keyCountText(*row.keys) : QString();
    case Size:
        return byteCountText(row.bytes);
    case Share:
        return row.bytes && !showsLastUses() ? percentText(share(row)) : QString();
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
    if (column == Share && row.generation != nullptr && row.generation->verdict.age)
        return tr("Its keys were last used between %1 and %2.")
            .arg(agoText(*row.generation->verdict.age), lastUsedText(row.generation->verdict));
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
        if (index.column() == Actions || (index.column() == Share && showsLastUses()))
            return toolTip(row, index.column());
        if (index.column() == Name && row.generation != nullptr && row.isInner)
            return row.generation->name;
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
    QString share = m_picture && !m_picture->memory.limit ? tr("Share of used") : tr("Share of limit");
    if (showsLastUses())
        share = tr("Last uses, over %1").arg(durationText(m_axisSeconds));
    return std::array{tr("Generation"), tr("State"),   tr("Keys"), tr("Memory"), share,
                      tr("Last used"),  tr("Expires"), QString()}
        .at(section);
}

} // namespace tidemark
