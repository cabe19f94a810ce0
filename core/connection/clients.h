#pragma once

#include "core/connection/server.h"

namespace tidemark {

/// One of the applications' connections to a node.
struct Client {
    Bytes host;
    Bytes name;
    int database = 0;
    double age = 0;
    double idle = 0;
    std::int64_t id = 0;
    std::int64_t unreadBytes = 0; ///< that wait in the server
};

/// The server builds the whole list at once, and with more clients than this that would be felt.
constexpr std::int64_t mostClientsToList = 5000;

/// From the reply to CLIENT LIST, without Tidemark's own.
std::vector<Client> parseClients(BytesView list);
/// Of every node that allows it. Blocks.
std::vector<Client> listClients(Server& server);

} // namespace tidemark
