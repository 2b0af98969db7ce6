// One setting on many rigs, for hosts where each call into C is costly.
#pragma once

#include "animkit/kit.h"

AK_BEGIN_DECLS

// Each names the call that is made on every rig, and what `name` is.
typedef enum ak_crowd_setting {
    AK_CROWD_NUMBER = 0,        // ak_rig_set_parameter; an animation
    AK_CROWD_BOOL = 1,          // the same, with 0 for false
    AK_CROWD_TRACK_WEIGHT = 2,  // the track's adjust_weight; an animation
    AK_CROWD_LAYER_WEIGHT = 3,  // ak_rig_set_layer_weight; a layer
    AK_CROWD_HANDLE_WEIGHT = 4, // ak_handle_set_weight; an IK control or a modifier
    AK_CROWD_IK_TARGET = 5,     // ak_handle_set_target, with three values a rig; an IK control
} ak_crowd_setting;

typedef struct ak_crowd_edit {
    size_t size;
    const ak_rig_id *rigs;
    const double *values;
    const char *name;
    const char *key; // of a parameter
    ak_time fade;    // of a weight
    uint32_t rig_count;
    ak_crowd_setting setting;
} ak_crowd_edit;

AK_API void ak_crowd_edit_init(ak_crowd_edit *edit, size_t size);

// Refuses what ak_crowd_apply would, and changes nothing.
AK_API ak_status ak_crowd_check(ak_world *world, const ak_crowd_edit *edit);

// Checks every row, and then makes the calls in order. A weight or a target skips a rig that has no
// such track loaded, or no such handle; `applied`, which may be NULL, counts the others. Only a
// lack of memory or a track that fails to load or respond can stop it part way.
AK_API ak_status ak_crowd_apply(ak_world *world, const ak_crowd_edit *edit, uint32_t *applied);

AK_END_DECLS
