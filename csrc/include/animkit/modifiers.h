// Modifiers: procedural motion on some joints, applied after the clips and before IK.
//
// A modifier is made for one skeleton, which it retains. It is immutable and reference-counted, and
// the world keeps what changes, so models, worlds and threads may share one. A create function
// copies what it is given and returns one reference, or NULL with `error` written.
#pragma once

#include "animkit/assets.h"

AK_BEGIN_DECLS

typedef struct ak_modifier ak_modifier;

AK_API ak_modifier *ak_modifier_retain(const ak_modifier *modifier);
AK_API void ak_modifier_release(const ak_modifier *modifier);

AK_END_DECLS
