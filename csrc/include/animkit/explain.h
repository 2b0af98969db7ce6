// What makes up a model's pose, for debuggers and inspectors.
#pragma once

#include "animkit/world.h"

AK_BEGIN_DECLS

// On each part of each joint, rest and the tracks that are not additive add up to 1. That is the
// pose which modifiers and then IK controls start from.
typedef enum ak_share_kind {
    AK_SHARE_TRACK = 0,    // what is left of a clip after priorities and the layers above it
    AK_SHARE_REST = 1,     // likewise, of the rest pose
    AK_SHARE_LAYER = 2,    // how strongly it acts on the pose below it
    AK_SHARE_MODIFIER = 3, // its weight, on the joints that it or its limbs may move
    AK_SHARE_IK = 4,       // its weight, on the rotations from its chain's root to its effector
} ak_share_kind;

typedef struct ak_share {
    const char *name;  // of the track, layer or node; "rest" for the rest pose
    const char *clip;  // only for a graph's track, which has a share for each clip that it plays
    const char *layer; // that a track plays in, or NULL
    ak_track_id track; // or null
    ak_node_id node;   // the Modifier or IKControl, or null
    ak_share_kind kind;
    bool additive; // a track or layer that goes on top of the others, and takes nothing from them
} ak_share;

typedef struct ak_explanation {
    size_t size;
    const ak_share *shares; // in the order that they act; some may have no weight anywhere
    const float *weights;   // for each share, for each joint: translation, rotation and scale
    uint32_t share_count;
    uint32_t joint_count;
} ak_explanation;

// Asking changes no state. The arrays are good until this is called again or the world changes.
AK_API ak_status ak_model_explain(ak_world *world, ak_node_id model, ak_explanation *explanation,
                                  size_t size);

AK_END_DECLS
