#pragma once

#include "core/model/picture.h"

namespace tidemark {

/// Gives each of the picture's generations its state, from the picture's evidence and rules alone.
void judge(Picture& picture);

} // namespace tidemark
