#pragma once

#include "core/connection/target.h"

#include <functional>

class QObject;

// A saved connection's passwords in the system's keychain. Nothing blocks: `done` is called later by this thread's
// event loop, unless `context` has gone. With no keychain, or in a build without QtKeychain, all of these fail.
namespace tidemark {

/// `done` gets the target, with the passwords that it lacked if they are there.
void readPasswords(const Target& target, QObject* context, const std::function<void(const Target&)>& done);
void storePasswords(const Target& target, QObject* context, const std::function<void(bool stored)>& done);
void erasePasswords(const Target& target);

} // namespace tidemark
