// The rows of a binding's timeline, and a time among them.
//
// A group's components lie AKI_BLOCK floats apart in a row, so that each is one load. Only its
// moving lanes are its own: groups overlap where their lanes interlock, and the kernels give no
// weight to what they load of the others.
//
// A linear rotation is a unit quaternion on the same side as in the row before, then its dot with
// the next, less 1. A spline has three rows a time: its value, and its slopes as it leaves that
// time and as it arrives at the next. Where the lanes of a group ease differently, a table beside
// the rows has the easing of each.
#pragma once

#include "pose/group_plan.h"

enum {
    AKI_SPLINE_ROWS = 3
};

// Gives each of these groups its place. Returns how many floats a row then has.
uint32_t aki_interlock_groups(aki_group_plan *const groups[], uint32_t count, bool is_spline);

size_t aki_rows_size(const aki_timeline *timeline);

// Fills zeroed memory of that size from the groups that are in rows, and points the timeline at it.
void aki_fill_rows(aki_timeline *timeline, const aki_group_plan *groups, uint32_t count,
                   const aki_easing_table *easings, void *memory);

// The numbers in aki_slerp_ratio for each term after the first, so that seeking need not divide.
typedef struct aki_slerp_step {
    double square;
    double scale;
} aki_slerp_step;
extern const aki_slerp_step aki_slerp_steps[AKI_MAX_SLERP_TERMS];

// A time in a binding.
typedef struct aki_cursor {
    const ak_binding *binding;
    ak_time time;      // from 0 to AK_MAX_DURATION
    const float *from; // the rows on either side
    const float *to;
    const aki_piece_range (*easings)[AKI_BLOCK]; // of the earlier row
    uint32_t from_row;                           // their indices
    uint32_t to_row;
    bool nlerp;
    float slopes[2]; // the weights of a spline's
    // The weights of the two rows, as polynomials in the stored cosine. The first terms are a
    // lerp's.
    uint32_t terms;
    float series[AKI_MAX_SLERP_TERMS + 1][2];

    // Of a compressed clip: the section that was last asked for, and its values at this time.
    uint32_t section;
    aki_local_pose sampled[AKI_SECTION_BLOCKS];
} aki_cursor;

static inline void aki_seek(const ak_binding *binding, ak_time time, aki_cursor *cursor) {
    const aki_timeline *timeline = &binding->timeline;
    aki_segment segment = {0};
    if (timeline->keys.count > 0) {
        segment = aki_find_segment(&timeline->keys, time);
    }
    size_t stride = timeline->row_floats;
    double t = segment.fraction;
    if (timeline->is_spline) {
        stride *= AKI_SPLINE_ROWS;
        cursor->slopes[0] = (float)(t * (1 - t) * (1 - t));
        cursor->slopes[1] = (float)(t * t * (t - 1));
        t = t * t * (3 - 2 * t);
    }
    cursor->binding = binding;
    cursor->time = time < 0 ? 0 : time < AK_MAX_DURATION ? time : AK_MAX_DURATION;
    cursor->from = timeline->rows + segment.from * stride;
    cursor->to = timeline->rows + segment.to * stride;
    // On a key, nothing is eased: the last row's easings are all the straight line.
    size_t eased_row = segment.from != segment.to ? segment.from : timeline->keys.count - 1;
    cursor->easings = timeline->easings + eased_row * timeline->eased_count;
    cursor->from_row = segment.from;
    cursor->to_row = segment.to;
    cursor->section = UINT32_MAX;
    cursor->nlerp = binding->clip->nlerp;
    cursor->terms = timeline->slerp_terms;
    typedef double both_ends __attribute__((vector_size(2 * sizeof(double))));
    both_ends terms = {1 - t, t};
    both_ends squares = terms * terms;
    for (size_t n = 0;; n++) {
        cursor->series[n][0] = (float)terms[0];
        cursor->series[n][1] = (float)terms[1];
        if (n == timeline->slerp_terms) {
            break;
        }
        terms *= (squares - aki_slerp_steps[n].square) * aki_slerp_steps[n].scale;
    }
}
