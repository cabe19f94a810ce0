#pragma once

#include "core/model/rules.h"
#include "tests/support/test_server.h"

namespace tidemark {

/// A shop in database 0 and a blog in 2, each with a dead generation of 300 keys, and 400 orders in 5.
inline void fillThreeDatabases(TestServer& server) {
    for (const auto& [database, old, fresh] :
         {std::array<Bytes, 3>{"2", "blog:v7:page:", "blog:v8:page:"}, {"0", "shop:v1:page:", "shop:v2:page:"}}) {
        server.run({"SELECT", database});
        server.fill({.prefix = old, .count = 300, .idle = 3600, .valueBytes = 2000});
        server.fill({.prefix = fresh, .count = 200, .valueBytes = 2000});
    }
    server.run({"SELECT", "5"});
    server.fill({.prefix = "order:", .count = 400, .idle = 9000, .valueBytes = 5000, .ttl = 0});
    server.run({"SELECT", "0"});
}

inline RulesEdit withLayout(const Bytes& layout) {
    return [layout](Rules& rules) {
        rules.scheme.layouts = {Layout::parse(layout).value()};
        rules.accepted = true;
    };
}

} // namespace tidemark
