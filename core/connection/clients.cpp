#include "core/connection/clients.h"

#include <QMap>

namespace tidemark {

std::vector<Client> parseClients(BytesView list) {
    std::vector<Client> clients;
    for (const QByteArray& line : QByteArrayView(list).toByteArray().split('\n')) {
        QMap<QByteArray, QByteArray> fields;
        for (const QByteArray& field : line.split(' '))
            fields[field.left(field.indexOf('='))] = field.mid(field.indexOf('=') + 1);
        const QByteArray address = fields.value("addr");
        if (!address.isEmpty() && fields["name"].toStdString() != Node::clientName)
            clients.push_back({address.left(address.lastIndexOf(':')).toStdString(), fields["name"].toStdString(),
                               fields["db"].toInt(), static_cast<double>(fields["age"].toLongLong()),
                               static_cast<double>(fields["idle"].toLongLong()), fields["id"].toLongLong(),
                               std::max(0LL, fields["omem"].toLongLong())});
    }
    return clients;
}

std::vector<Client> listClients(Server& server) {
    std::vector<Client> clients;
    for (Node* node : server.nodes())
        if (node->info().clients <= mostClientsToList)
            node->enqueue({"CLIENT", "LIST", "TYPE", "normal"}, node->pacer().sliceKeys(), [&](const Replies& replies) {
                if (!replies.front().isError())
                    std::ranges::move(parseClients(replies.front().text()), std::back_inserter(clients));
            });
    server.run();
    return clients;
}

} // namespace tidemark
