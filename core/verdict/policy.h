#pragma once

#include "core/model/picture.h"

// Why a key may be deleted. Whatever deletes, or offers to, asks here: the plan, the check after a slow confirmation,
// the watch during deletion, the findings, and the window's buttons and dialogs. Pure functions.
namespace tidemark {

/// Of a picture whose generations have been judged.
Plan planPurge(const Picture& picture, const Order& order);

/// False if the order cannot remove this generation whatever its keys show, so that a check need not list them.
bool mayConcern(const Order& order, const GenerationId& id, const Rules& rules);

} // namespace tidemark
