#pragma once

#include "core/census/key_probe.h"
#include "core/model/picture.h"

// Why a key may be deleted. Whatever deletes, or offers to, asks here: the plan, the check after a slow confirmation,
// the watch during deletion, the findings, and the window's buttons and dialogs. Pure functions.
namespace tidemark {

enum class KeyFate {
    Cache,      ///< it goes with its generation
    Unanswered, ///< it has no TTL, and stays until its owner says that it is cache
    Data,       ///< it has no TTL, and its owner has said that it is not
    Kept,       ///< it stays, whatever anyone says
    InUse,      ///< a sweep has not seen it go unused for long enough
};

/// Is it cache? Of a key that the scheme has placed in a generation, so that no keep rule or keep word is on it.
KeyFate fateOf(const KeyTraits& key, const Family& family, const Rules& rules);

/// The same for a key that has been probed, and that a plan covers. A sweep asks of each key whether it is out of use.
KeyFate fateUnder(const Order& order, const ProbedKey& key, const Family& family, const Rules& rules,
                  const Evidence& evidence);
/// Whether the person has chosen this name. Something may protect it all the same.
bool isChosenBy(const Sweep& sweep, BytesView key);

/// Copies of thousands of generations take room, and a purge that is under way has them already.
enum class Doomed { Listed, LeftOut };

/// Was it replaced, and is it out of use? Of a picture whose generations have been judged.
Plan planPurge(const Picture& picture, const Order& order, Doomed doomed = Doomed::Listed);

/// Whether the order relies on what the server says about use, and not on the person's word alone.
bool goesByUse(const Order& order, const Rules& rules);

/// False if the order cannot remove this generation whatever its keys show, so that a check need not list them. A sweep
/// chooses keys and not generations.
bool mayConcern(const Order& order, const GenerationId& id, const Rules& rules);

} // namespace tidemark
