#pragma once

#include "animkit/bake.h"
#include "base/map.h"
#include "base/text.h"

typedef struct aki_named_clip {
    aki_text *name;
    ak_clip *clip;
} aki_named_clip;

struct ak_bundle {
    aki_object object;
    ak_skeleton *skeleton;
    ak_sheet *sheet;
    aki_array clips; // of aki_named_clip
    aki_map by_name; // to an index in `clips`, plus one
};

// An empty bundle, to be filled before anyone else sees it. NULL once it has written `error`.
ak_bundle *aki_bundle_begin(const ak_allocator *allocator, ak_error *error);

// Retains the clip.
bool aki_bundle_add_clip(ak_error *error, ak_bundle *bundle, const char *name, const ak_clip *clip);
