#pragma once

#include <cstdio>

// The few things that the console needs from the operating system.
namespace tidemark::terminal {

/// Sets the terminal up for UTF-8, and makes Ctrl-C, SIGTERM and a hang-up set a flag. A second Ctrl-C ends the program
/// at once.
void prepare();
bool wasInterrupted();

bool isAttachedTo(std::FILE* stream);
void discardTypeAhead();
void setEcho(bool on);

} // namespace tidemark::terminal
