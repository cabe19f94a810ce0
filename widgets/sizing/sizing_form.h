#pragma once

#include "core/sizing/live_sizing.h"
#include "widgets/parts/field.h"

#include <QCheckBox>

namespace tidemark {

/// The calculator's inputs. They follow the server until a person types in one.
class SizingForm : public QFrame {
    Q_OBJECT

public:
    SizingForm();

    /// `live` is empty where there is no server or no generation; `limit` is then all that is known.
    void follow(const std::optional<LiveSizing>& live, std::optional<std::int64_t> limit);
    /// Forgets what was typed, for a new connection.
    void reset();
    /// Empty while some field is blank or wrong, which that field then says.
    std::optional<SizingInput> read();
    [[nodiscard]] bool lacksGeneration() const { return m_keys->isBlank() || m_keySize->isBlank(); }

signals:
    void changed();
    /// By a person. changed() follows.
    void edited();

private:
    void fill();
    [[nodiscard]] bool isTyped(const Field* field) const { return m_typed.contains(field); }

    QLabel* m_basis = paragraph({}, "muted");
    QPushButton* m_useServer = button(tr("Use the server's figures"), "link");
    QPushButton* m_example = button(tr("Fill in an example"), "link");
    Field* m_keys = new Field(tr("&Keys per generation"), tr("such as 32,269"));
    Field* m_keySize = new Field(tr("Average key &size"), tr("such as 5.7 KB"));
    Field* m_other = new Field(tr("&Other memory"), tr("sessions and overhead"));
    Field* m_limit = new Field(tr("&Present limit"), tr("none"));
    Field* m_generations = new Field(tr("&Generations at the peak"), tr("old, new and pinned"));
    Field* m_headroom = new Field(tr("He&adroom"), tr("multiplies the peak"));
    QCheckBox* m_noPurging = new QCheckBox(tr("&Nobody purges; keys only expire"));
    Field* m_deploys = new Field(tr("Deploys per da&y"));
    Field* m_ttl = new Field(tr("&TTL"), tr("such as 7 days"));

    std::optional<LiveSizing> m_live;
    std::optional<std::int64_t> m_serverLimit;
    std::set<const Field*> m_typed;
};

} // namespace tidemark
