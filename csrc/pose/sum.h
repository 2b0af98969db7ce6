// What the mixer asks of its kernel: a weighted sum of bindings, each at a time.
#pragma once

#include "pose/rows.h"

typedef struct aki_term {
    // The binding's, one step nearer.
    aki_group (*groups)[AKI_JOINT_PROPERTIES];
    aki_block_weights *keyed;
    // Gets the factor that fits its priority's weights into what higher priorities left. Terms
    // have the same priority if they have the same share.
    aki_block_weights *share;
    float weight;
    aki_cursor cursor;

    // Its loose channels in the block that is being mixed, as its groups would give them.
    uint32_t next_loose;
    bool has_loose;
    aki_local_pose loose;
} aki_term;

typedef struct aki_sum {
    const ak_skeleton *skeleton;
    aki_term *terms; // the highest priority first
    uint32_t count;
    float weight;      // of them all
    bool has_loose;    // any of their bindings has loose channels
    bool needs_shares; // or else they may be left unwritten
    // The terms get the whole of each joint that they have any weight on, rather than leave the
    // remainder to the rest pose.
    bool is_alone;
    const float *mask;            // by slot, or NULL; joints outside it may be left unwritten
    aki_block_weights *claimed;   // if not NULL, gets the weight that the terms took
    aki_block_weights *unclaimed; // scratch
} aki_sum;

// Fills a term's `loose`. It is called for each block in turn.
void aki_sample_loose(aki_term *term, uint32_t block);
