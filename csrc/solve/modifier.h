// A modifier is procedural motion on some joints, before IK or after it. It is immutable and
// shared; what changes is an array of numbers that the world keeps for each instance of it.
#pragma once

#include "animkit/hook.h"
#include "solve/posture.h"

typedef struct aki_solvers aki_solvers;

typedef struct aki_limb_goal {
    aki_vec position; // in the world
    double weight;
    aki_vec carried; // how far `apply` moves the whole limb, by moving `limb_carrier`
} aki_limb_goal;

typedef struct aki_modifier_input {
    aki_posture posture; // the clips and the modifiers before this one
    aki_frame model;     // model space in the world
    ak_time now;
    ak_time age;          // since it was added to the model
    ak_time dt;           // of the step that ends now; only for `step`, and it may be 0 or a day
    double *state;        // all zeros at first, and again each time that it is disabled
    void *scratch;        // aligned to 64
    aki_limb_goal *goals; // for `step` to fill, one for each limb

    const ak_hook_pose *for_hook; // only for one; its `locals` are the scratch
} aki_modifier_input;

// A limb that a modifier moves through a Reach control, which the world makes for it. Its
// effector keeps the orientation that `apply` leaves it with.
typedef struct aki_limb {
    uint32_t root;
    uint32_t effector;
    aki_vec toes; // as in aki_ik_goal
} aki_limb;

struct ak_modifier {
    aki_object object; // its hash covers every setting, and no address
    const ak_skeleton *skeleton;

    const uint32_t *joints; // all that `apply` may write, each once
    uint32_t joint_count;
    uint32_t state_count;
    uint32_t applied_count; // if not 0, `apply` reads only the first so many, and not `model`
    size_t scratch_size;
    bool after_ik;
    bool is_hook;
    bool needs_calling_thread;
    bool calls_host; // from its step, and so may see or change the world

    // Edits the posture at full weight and leaves the state alone. The world blends the result by
    // the weight and the mask. It may run before the first step.
    void (*apply)(const ak_modifier *modifier, const aki_modifier_input *input);

    // Edits the state and leaves the posture alone. A modifier with state has one of these. The
    // second takes up to AKI_POSE_BATCH models, which share the scratch.
    void (*step)(const ak_modifier *modifier, const aki_modifier_input *input);
    void (*step_together)(const ak_modifier *modifier, const aki_solvers *solvers,
                          const aki_modifier_input inputs[], uint32_t count);
    const float *step_mask; // 1 for each slot that it reads, in whole blocks; NULL for all

    const aki_limb *limbs;
    uint32_t limb_count;
    uint32_t limb_carrier; // a joint above them all
};

static inline bool aki_steps_together(const ak_modifier *modifier) {
    return modifier->step_together != NULL && !modifier->calls_host;
}

// A zeroed block of `size` bytes that starts with an ak_modifier, or NULL with `error` written. Its
// hash covers `kind` and the skeleton so far.
void *aki_modifier_create(ak_error *error, const ak_allocator *allocator,
                          const ak_skeleton *skeleton, const char *kind, size_t size);

// Releases the skeleton. A modifier that holds more sets a finalizer of its own, which calls this.
void aki_modifier_finalize(aki_object *object);

// Adds settings, which must have no padding, to the modifier's hash.
void aki_modifier_hash(ak_modifier *modifier, const void *settings, size_t size);

// `what` names the argument in the message.
bool aki_find_joint(ak_error *error, const ak_skeleton *skeleton, const char *what,
                    const char *name, uint32_t *joint);

// The joints from `root` down to `tip`, both included: at least two.
typedef struct aki_joint_span {
    uint32_t root;
    uint32_t tip;
    uint32_t count;
} aki_joint_span;

bool aki_find_span(ak_error *error, const ak_skeleton *skeleton, const char *root, const char *tip,
                   aki_joint_span *span);

// Fills `joints`, root first.
void aki_list_span(const ak_skeleton *skeleton, aki_joint_span span, uint32_t *joints);
