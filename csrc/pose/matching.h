// Which joint a channel's target names.
//
// Exporters put a namespace before each name, as in "mixamorig:Hips", and another one in the next
// file. So names are kept sorted by what follows it, and alike ones lie together.
#pragma once

#include "animkit/assets.h"

// Orders by the name without its namespace, and then by the whole name.
int aki_compare_names(const char *a, const char *b);

// The joint of that name. Failing that, the joint whose name differs only in its namespace, if
// neither the clip nor the skeleton has another such name. Else -1.
int32_t aki_match_target(const ak_clip *clip, const ak_skeleton *skeleton, const char *target);
