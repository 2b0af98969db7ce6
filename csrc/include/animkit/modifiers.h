// Modifiers: procedural motion on some joints, applied after the clips, and by default before IK.
//
// A modifier is made for one skeleton, which it retains. It is immutable and reference-counted, and
// the world keeps what changes, so models, worlds and threads may share one. A create function
// copies what it is given and returns one reference, or NULL with `error` written.
#pragma once

#include "animkit/assets.h"
#include "animkit/spline.h"

AK_BEGIN_DECLS

typedef struct ak_modifier ak_modifier;

AK_API ak_modifier *ak_modifier_retain(const ak_modifier *modifier);
AK_API void ak_modifier_release(const ak_modifier *modifier);

// Follow-through for a tail, hair or an antenna. Each joint below the root hangs on a spring from
// where its parent would hold it, in world space, so moving the model swings it too.
typedef struct ak_tail_def {
    size_t size;
    const ak_allocator *allocator;
    const ak_skeleton *skeleton;
    const char *root;
    const char *tip;          // a descendant of the root
    double propagation_speed; // up to 100; the stiffness is 200 times this. 0.5 by default
    double damping;           // up to 100; 1 just stops overshoot. 0.9 by default
    bool stretch;             // bones may be from half to twice their length

    // A sudden move of the root by more than this, in the world, carries the tail along instead of
    // swinging it. 0, the default, stands for the chain's length.
    double teleport_distance;
    bool after_ik; // so that it also follows what IK does to the joints above it
} ak_tail_def;

AK_API void ak_tail_def_init(ak_tail_def *def, size_t size);
AK_API ak_modifier *ak_tail_create(const ak_tail_def *def, ak_error *error);

// Lays a chain along a path, root first, with its joints spaced in proportion to bone length.
typedef struct ak_follow_path_def {
    size_t size;
    const ak_allocator *allocator;
    const ak_skeleton *skeleton;
    const char *root;
    const char *tip;
    const ak_spline *path; // of width 3; the modifier retains it
    double offset;         // the root's distance along the path at first
    double length;     // of the arc to cover; 0 for the rest of the path, or all of a closed one
    double speed;      // added to the offset each second
    double up[3];      // what the root turns about to face along the path; +Y by default
    bool chain_length; // cover an arc as long as the chain, in place of `length`
    bool loop;         // start again at the end, or after a lap, instead of stopping
    bool model_space;  // the path moves with the model, instead of lying in the world
} ak_follow_path_def;

AK_API void ak_follow_path_def_init(ak_follow_path_def *def, size_t size);
AK_API ak_modifier *ak_follow_path_create(const ak_follow_path_def *def, ak_error *error);

// Turns one joint about its own axes, on top of its animated rotation.
typedef struct ak_bone_rotation_def {
    size_t size;
    const ak_allocator *allocator;
    const ak_skeleton *skeleton;
    const char *joint;
    float rotation[4]; // none by default
} ak_bone_rotation_def;

AK_API void ak_bone_rotation_def_init(ak_bone_rotation_def *def, size_t size);
AK_API ak_modifier *ak_bone_rotation_create(const ak_bone_rotation_def *def, ak_error *error);

AK_END_DECLS
