#include "widgets/start/start_page.h"

#include <QHeaderView>
#include <QTreeWidget>

namespace tidemark {

StartPage::StartPage(Requests& requests) : m_form(new ConnectionForm(requests)) {
    auto* logo = new QLabel;
    logo->setPixmap(applicationIcon().pixmap(QSize(52, 52), devicePixelRatioF()));
    QBoxLayout* words = column(0);
    words->addWidget(plainLabel("Tidemark", "", scaledFont(2, QFont::DemiBold)));
    words->addWidget(
        plainLabel(tr("See which deploys fill your Redis, and purge the dead ones."), "muted", scaledFont(1.08)));
    QBoxLayout* title = row(14);
    title->addWidget(logo);
    title->addLayout(words, 1);
    title->addWidget(m_back);
    m_back->setObjectName("back");
    connect(m_back, &QPushButton::clicked, this, &StartPage::left);
    QBoxLayout* side = column(14);
    side->addWidget(makeSavedCard(requests), 1);
    side->addWidget(makeDemoCard(requests));
    QBoxLayout* cards = row(14);
    cards->addWidget(m_form, 7);
    cards->addLayout(side, 4);
    QBoxLayout* content = column(16);
    content->addLayout(title);
    content->addLayout(cards);
    QFrame* centre = frame("", content);
    centre->setFixedWidth(900);

    QBoxLayout* middle = row();
    middle->addWidget(centre);
    QBoxLayout* layout = column(0, {0, 10, 0, 0});
    layout->addStretch(2);
    layout->addLayout(middle);
    layout->addStretch(3);
    setWidget(frame("", layout));
    setWidgetResizable(true);
    displaySaved({});
}

QWidget* StartPage::makeSavedCard(Requests& requests) {
    m_list->header()->hide();
    m_list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_list->setMinimumHeight(90);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    QPushButton* forget = button(tr("Forget"), "link");
    forget->setObjectName("forget");
    forget->setEnabled(false);
    QBoxLayout* header = row();
    header->addWidget(heading(tr("Saved")), 1);
    header->addWidget(forget);
    QBoxLayout* layout = column(6, {20, 12, 20, 16});
    layout->addLayout(header);
    layout->addWidget(m_list, 1);

    const auto chosen = [this] { return m_saved.at(m_list->currentIndex().row()); };
    connect(m_list, &QTreeWidget::itemSelectionChanged, this, [this, forget, chosen] {
        forget->setEnabled(!m_list->selectedItems().empty());
        if (forget->isEnabled())
            m_form->fill(chosen());
    });
    connect(m_list, &QTreeWidget::itemActivated, this, [&requests, chosen] { emit requests.connectTo(chosen()); });
    connect(forget, &QPushButton::clicked, this, [&requests, chosen] { emit requests.forgetConnection(chosen()); });
    return m_savedCard = frame("card", layout);
}

QWidget* StartPage::makeDemoCard(Requests& requests) {
    QPushButton* demo = button(tr("Start the &demo"));
    demo->setObjectName("startDemo");
    QPushButton* calculator = button(tr("Work out &maxmemory without a server"), "link");
    QBoxLayout* layout = column(8, {20, 14, 20, 14});
    layout->addWidget(heading(tr("Or see it work")));
    layout->addWidget(
        paragraph(tr("The demo starts a private Redis and a simulated site. Within half a minute its deploys "
                     "fill the server. One click, and it recovers."),
                  "muted"));
    layout->addStretch();
    layout->addWidget(demo);
    layout->addWidget(calculator);
    connect(demo, &QPushButton::clicked, &requests, &Requests::startDemo);
    connect(calculator, &QPushButton::clicked, &requests, &Requests::openSizing);
    return frame("card", layout);
}

void StartPage::offerWayBack(const QString& name) {
    m_back->setText(plainCaption(tr("Back to %1").arg(fontMetrics().elidedText(name, Qt::ElideMiddle, 200))));
    m_back->setVisible(!name.isEmpty());
}

void StartPage::displaySaved(std::vector<SavedConnection> connections) {
    m_list->clearSelection();
    m_list->clear();
    m_saved = std::move(connections);
    for (const SavedConnection& connection : m_saved) {
        auto* item = new QTreeWidgetItem(m_list, {connection.target.label()});
        item->setIcon(0, swatchOf(connection.colour));
        item->setToolTip(0, plainToolTip(connection.target.url()));
    }
    m_savedCard->setVisible(!m_saved.empty());
}

} // namespace tidemark
