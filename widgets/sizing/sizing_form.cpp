#include "widgets/sizing/sizing_form.h"

#include "core/base/format.h"
#include "core/base/parse.h"

#include <QGridLayout>

namespace tidemark {

SizingForm::SizingForm() {
    setProperty("role", "card");
    setFixedWidth(350);
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(14);
    grid->setVerticalSpacing(10);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 1);
    int place = 0;
    for (Field* field : {m_keys, m_keySize, m_other, m_limit, m_generations, m_headroom, m_deploys, m_ttl}) {
        if (field == m_deploys) {
            grid->addWidget(m_noPurging, place / 2, 0, 1, 2);
            place += 2;
        }
        grid->addWidget(field, place / 2, place % 2);
        ++place;
        connect(field, &Field::edited, this, [this, field] {
            m_typed.insert(field);
            emit edited();
            fill();
        });
    }
    QBoxLayout* layout = column(8, {16, 12, 16, 12});
    layout->addWidget(heading(tr("Your cache")));
    layout->addWidget(m_basis);
    layout->addSpacing(2);
    layout->addLayout(grid);
    layout->addWidget(m_useServer, 0, Qt::AlignLeft);
    layout->addWidget(m_example, 0, Qt::AlignLeft);
    layout->addStretch(1);
    setLayout(layout);
    connect(m_noPurging, &QCheckBox::clicked, this, [this] {
        emit edited();
        emit changed();
    });
    connect(m_noPurging, &QCheckBox::toggled, this, &SizingForm::fill);
    connect(m_useServer, &QPushButton::clicked, this, &SizingForm::reset);
    connect(m_example, &QPushButton::clicked, this, [this] {
        for (const auto& [field, text] : {std::pair{m_keys, "32,269"}, {m_keySize, "5.7 KB"}, {m_limit, "512mb"}}) {
            field->edit()->setText(text);
            m_typed.insert(field);
        }
        fill();
    });
    reset();
}

void SizingForm::follow(const std::optional<LiveSizing>& live, std::optional<std::int64_t> limit) {
    m_live = live;
    m_serverLimit = limit;
    fill();
}

void SizingForm::reset() {
    m_typed.clear();
    m_noPurging->setChecked(false);
    fill();
}

void SizingForm::fill() {
    const SizingInput input = m_live ? m_live->input : SizingInput();
    const auto offer = [this](Field* field, const QString& text) {
        // A person who has selected the text is about to type over it.
        if (!isTyped(field) && field->edit()->text() != text && !field->edit()->hasSelectedText())
            field->edit()->setText(text);
    };
    offer(m_keys, m_live ? countText(input.keys) : QString());
    offer(m_keySize, m_live ? sizeText(input.keyBytes) : QString());
    offer(m_other, m_live ? sizeText(input.otherBytes) : "0");
    offer(m_limit, m_serverLimit ? sizeText(static_cast<double>(*m_serverLimit)) : QString());
    offer(m_generations, QString::number(input.generations));
    offer(m_headroom, QString::number(input.headroom));
    offer(m_deploys, "1");
    offer(m_ttl, "7 days");

    m_generations->setEnabled(!m_noPurging->isChecked());
    m_deploys->setVisible(m_noPurging->isChecked());
    m_ttl->setVisible(m_noPurging->isChecked());
    m_example->setVisible(m_keys->isBlank());
    m_useServer->setVisible(m_live && !m_typed.empty());
    if (m_live && !isTyped(m_keys) && !isTyped(m_keySize))
        m_basis->setText(tr("Measured from %1.").arg(m_live->basis));
    else
        m_basis->setText(tr("During a deploy, the old generation is still there while the new one warms up."));
    emit changed();
}

std::optional<SizingInput> SizingForm::read() {
    constexpr double day = 86400;
    const auto bytes = [](std::int64_t size) { return tr("%1 bytes").arg(countText(static_cast<double>(size))); };
    const auto keys = m_keys->read(parseCount, [](std::int64_t count) { return keysText(static_cast<double>(count)); });
    const auto keySize = m_keySize->read(parseSize, bytes);
    const auto other = m_other->read(parseSize, bytes);
    // The server's own is shown rounded, and counts in full.
    const auto limit = m_limit->read(
        [this](const QString& text) { return m_serverLimit && !isTyped(m_limit) ? *m_serverLimit : parseLimit(text); },
        bytes);
    const auto headroom = m_headroom->read(parseFactor);
    auto generations = m_generations->read(parseFactor);
    if (m_noPurging->isChecked()) {
        const auto ttl = m_ttl->read(parseDuration, durationText);
        const auto deploys = m_deploys->read(parseFactor, [&](double count) {
            return tr("%1 generations pile up").arg(generationsWithoutPurging(count, ttl.value_or(0) / day));
        });
        generations = deploys && ttl ? std::optional(generationsWithoutPurging(*deploys, *ttl / day)) : std::nullopt;
    }
    if (!keys || !keySize || !headroom || !generations || (!other && !m_other->isBlank()) ||
        (!limit && !m_limit->isBlank()))
        return std::nullopt;
    return SizingInput{.keys = static_cast<double>(*keys),
                       .keyBytes = static_cast<double>(*keySize),
                       .otherBytes = static_cast<double>(other.value_or(0)),
                       .generations = *generations,
                       .headroom = *headroom,
                       .limit = limit,
                       .atLeast = m_live && m_live->input.atLeast && !isTyped(m_keys)};
}

} // namespace tidemark
