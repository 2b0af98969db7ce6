// From what is playing to matrices, in two stages with room between them to edit the pose.
// Neither allocates, and neither's results depend on the instruction set or on the batch.
#pragma once

#include "pose/sum.h"

#define AKI_POSE_BATCH 16 // models that are solved side by side; no lane type is wider

enum {
    AKI_PRIORITIES = AK_PRIORITY_ACTION4 - AK_PRIORITY_CORE + 1
};

typedef struct aki_entry {
    const ak_binding *binding;
    ak_time time;
    float weight; // finite and not negative
    int16_t priority;
    bool additive; // its difference from a first frame goes on top of the others' mix
    // That frame is its own, or else the reference's. Neighbours with one reference and one
    // `overlay` are mixed with each other first.
    const ak_binding *reference;
    uint32_t overlay;
    aki_block_weights *tally; // if not NULL, gets the weight that it was mixed with, if any
} aki_entry;

// A layer, as it acts now.
typedef struct aki_layering {
    ak_layer_mode mode;
    bool in_model_space;
    bool keeps_weight; // it lies on aki_mix_base, and adds to the weight that that kept
    float weight;
    const float *mask;           // by slot, or NULL for all
    const ak_binding *reference; // or NULL
    aki_block_weights *tally;    // as an overlay's
} aki_layering;

// A pose to lay over another.
typedef struct aki_overlay {
    ak_layer_mode mode;
    float weight;
    const float *mask;
    const aki_block_weights *coverage;
    const aki_local_pose *pose;
    const aki_local_pose *reference; // any pose, unless it adds
    aki_block_weights *tally;        // if not NULL, gets how strongly it acted, where it did
} aki_overlay;

// How matrices are written.
typedef struct aki_matrix_format {
    const aki_matrix *factors; // by joint, to multiply each matrix by; or NULL
    ak_matrix_layout layout;
    bool streamed; // past the caches, as aki_should_stream allows
    // Floats from these matrices to some that will be written later, or 0. Those are fetched one
    // for each that is written, since a long run of fetches would stall.
    size_t ahead;
} aki_matrix_format;

static inline bool aki_can_move_pose(const ak_binding *binding) {
    return binding->is_linear && !binding->clip->nlerp && binding->loose_count == 0;
}

// The code for one instruction set.
typedef struct aki_kernels {
    const char *name;

    void (*mix)(const aki_sum *sum, aki_local_pose *pose);
    // Moves a finished pose of that binding alone to another time, if aki_can_move_pose. The bits
    // are those that mixing it anew would give.
    void (*move_pose)(const aki_cursor *cursor, aki_local_pose *pose);
    // Joints that it has no weight on keep their bits. `below` is the weight under it, and grows.
    // That may be NULL, unless it replaces.
    void (*lay)(const ak_skeleton *skeleton, const aki_overlay *overlay, aki_block_weights *below,
                aki_local_pose *pose);

    void (*to_model)(const ak_skeleton *skeleton, const aki_matrix_format *format,
                     const aki_local_pose *pose, float *out, void *scratch);
    // `ahead` counts transforms, and is otherwise as in a format.
    void (*to_transforms)(const ak_skeleton *skeleton, const aki_local_pose *pose,
                          ak_transform *out, size_t ahead);
} aki_kernels;

// Those that ANIMKIT_SIMD names, or else the best that this processor runs. Returns NULL once it
// has written `error`.
const aki_kernels *aki_choose_kernels(ak_error *error);

// Both are multiples of 64, and the memory must be aligned to that. To mix more than one entry, the
// scratch needs an aki_term more for each.
size_t aki_local_pose_size(const ak_skeleton *skeleton);
size_t aki_pose_scratch_size(const ak_skeleton *skeleton);

// Mixes any number of entries, all bound to `skeleton`, by priority and weight. It may reorder and
// overwrite `entries`; their order decides only the last bits, and how additive turns compose.
void aki_mix(const aki_kernels *kernels, const ak_skeleton *skeleton, aki_entry *entries,
             uint32_t count, aki_local_pose *pose, void *scratch);

// As aki_mix, but it may leave unwritten the slots that are 0 in the mask.
void aki_mix_part(const aki_kernels *kernels, const ak_skeleton *skeleton, const float *mask,
                  aki_entry *entries, uint32_t count, aki_local_pose *pose, void *scratch);

// As aki_mix, and keeps its weight in the scratch, for the next and for layers that replace.
void aki_mix_base(const aki_kernels *kernels, const ak_skeleton *skeleton, aki_entry *entries,
                  uint32_t count, aki_local_pose *pose, void *scratch);

// Straight after that: the weight that it left to the rest pose.
void aki_tally_rest(const ak_skeleton *skeleton, void *scratch, aki_block_weights *tally);

// Layers go on the base one by one, with its scratch.
void aki_mix_layer(const aki_kernels *kernels, const ak_skeleton *skeleton, aki_layering layer,
                   aki_entry *entries, uint32_t count, aki_local_pose *pose, void *scratch);

// Writes 16 floats a joint.
static inline void aki_to_model(const aki_kernels *kernels, const ak_skeleton *skeleton,
                                const aki_local_pose *pose, ak_matrix_layout layout, float *out,
                                void *scratch) {
    aki_matrix_format format = {.factors = skeleton->offset_matrices, .layout = layout};
    kernels->to_model(skeleton, &format, pose, out, scratch);
}

// One property of one joint, by the user's index: three floats, or a unit quaternion.
static inline void aki_pose_get(const ak_skeleton *skeleton, const aki_local_pose *pose,
                                uint32_t joint, aki_property property, float *value) {
    aki_read_slot(pose, skeleton->slot_of[joint], property, value);
}

static inline void aki_pose_set(const ak_skeleton *skeleton, aki_local_pose *pose, uint32_t joint,
                                aki_property property, const float *value) {
    aki_write_slot(pose, skeleton->slot_of[joint], property, value);
}
