#pragma once

#include "core/monitor/dashboard.h"

#include "core/history/stack.h"

#include <QAbstractTableModel>

namespace tidemark {

/// The rows of the generation table: the generations, under their families if there are several, the kept keys,
/// other databases, and the rest, which unfolds by prefix.
class GenerationModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t { Name, Status, Keys, Size, Share, LastUsed, Expires, Actions, ColumnCount };

    struct Row {
        enum class Kind { Generation, Kept, Rest, Prefix, Overhead, Family, Database };

        Kind kind = Kind::Generation;
        GroupId group;
        const Generation* generation = nullptr;
        std::optional<Figure> keys;
        std::optional<Figure> bytes;
        std::size_t index = 0; ///< of a family or a database, in the picture
        bool isInner = false;
        std::optional<bool> isUnfolded; ///< for a row that folds

        [[nodiscard]] bool isSameAs(const Row& other) const { return kind == other.kind && group == other.group; }
    };

    using QAbstractTableModel::QAbstractTableModel;

    /// Changes rows in place, because a reset would lose the scroll position. Refers to the stack until
    /// the next call.
    void display(const Dashboard& dashboard, const Stack& stack);
    void toggle(int row);

    [[nodiscard]] const std::vector<Row>& rows() const { return m_rows; }

    /// Empty for a row that has no layer of its own in the chart.
    [[nodiscard]] std::optional<LayerLook> look(const Row& row) const;
    /// When the keys of its generation were last used, on an axis that all rows share. Empty if that is not known.
    [[nodiscard]] std::vector<int> lastUses(const Row& row, std::size_t bins) const;
    /// Then that is what the share's column has.
    [[nodiscard]] bool showsLastUses() const { return m_axisSeconds > 0; }
    /// Of the limit, or with none of used memory.
    [[nodiscard]] double share(const Row& row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] std::vector<Row> makeRows() const;
    void addFamilies(std::vector<Row>& rows) const;
    void replaceRows();
    [[nodiscard]] QString nameOf(const Row& row) const;
    [[nodiscard]] QString statusOf(const Row& row) const;
    [[nodiscard]] QString text(const Row& row, int column) const;
    [[nodiscard]] QString toolTip(const Row& row, int column) const;

    std::shared_ptr<const Picture> m_picture;
    const Stack* m_stack = nullptr;
    double m_axisSeconds = 0;
    std::vector<Row> m_rows;
    std::map<GroupId, bool> m_unfolded; ///< where a person has chosen
};

} // namespace tidemark
