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
};

/// From the reply to CLIENT LIST, without Tidemark's own.
std::vector<Client> parseClients(BytesView list);
/// Of every node that allows it. Blocks.
std::vector<Client> listClients(Server& server);

} // namespace tidemark
