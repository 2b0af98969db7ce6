// What the mixer asks of its kernel: a weighted sum of bindings, each at a time.
#pragma once

#include "pose/rows.h"

enum {
    AKI_SECTION_BLOCKS = 4 // that are sampled, and then mixed
};

typedef struct aki_term {
    // Its values in the section that is being mixed, as its groups store them. Lanes that are not
    // active hold zeros, but vectors may be left unwritten where none is.
    _Alignas(64) aki_local_pose sampled[AKI_SECTION_BLOCKS];
    aki_group (*groups)[AKI_JOINT_PROPERTIES]; // the binding's, one step nearer
    // Gets the factor that fits its priority's weights into what higher priorities left. Terms
    // have the same priority if they have the same share.
    aki_block_weights *share;
    float weight;
    uint32_t next_loose;
    aki_cursor cursor;
} aki_term;

typedef struct aki_sum {
    const ak_skeleton *skeleton;
    aki_term *terms; // the highest priority first
    uint32_t count;
    float weight;      // of them all
    bool needs_shares; // or else they may be left unwritten
    // The terms get the whole of each joint that they have any weight on, rather than leave the
    // remainder to the rest pose.
    bool is_alone;
    const float *mask;          // by slot, or NULL; joints outside it may be left unwritten
    aki_block_weights *claimed; // if not NULL, gets the weight that the terms took
} aki_sum;

// Adds a term's loose channels to what is sampled. It is called for each section in turn.
void aki_sample_loose(aki_term *term, size_t end_block);
