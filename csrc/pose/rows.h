// The rows of a binding's timeline, and a time among them.
//
// A group's lanes keep their distances in a row, so that each component is one load. Only its
// moving lanes are its own: components and groups overlap where their lanes interlock, and the
// kernels mask out what they load of the others.
//
// A linear rotation is a unit quaternion on the same side as in the row before, then its dot with
// the next, less 1. A spline has three rows a time: its value, and its slopes as it leaves that
// time and as it arrives at the next. Where the lanes of a group ease differently, a table beside
// the rows has the easing of each.
#pragma once

#include "pose/group_plan.h"

#include <string.h>

enum {
    AKI_SPLINE_ROWS = 3,
    AKI_USUAL_SLERP_TERMS = 3, // which do for 70 degrees between rows
};

// Gives each of these groups its place and stride. Returns how many floats a row then has.
uint32_t aki_interlock_groups(aki_group_plan *const groups[], uint32_t count, bool is_spline);

size_t aki_rows_size(const aki_timeline *timeline);

// Fills zeroed memory of that size from the groups that are in rows, and points the timeline at it.
void aki_fill_rows(aki_timeline *timeline, const aki_group_plan *groups, uint32_t count,
                   const aki_easing_table *easings, void *memory);

// The numbers in aki_slerp_ratio for each term after the first, so that seeking need not divide.
typedef struct aki_slerp_step {
    float square;
    float scale;
} aki_slerp_step;

#define STEP(n) {(n) * (n), 1.0F / ((n) * (2 * (n) + 1))}
#define FIVE_STEPS(n) STEP(n), STEP((n) + 1), STEP((n) + 2), STEP((n) + 3), STEP((n) + 4)
static const aki_slerp_step aki_slerp_steps[] = {FIVE_STEPS(1), FIVE_STEPS(6), FIVE_STEPS(11),
                                                 FIVE_STEPS(16)};
_Static_assert(AKI_MAX_SLERP_TERMS == 20, "each term has a step");
#undef FIVE_STEPS
#undef STEP

// A time in a binding.
typedef struct aki_cursor {
    const ak_binding *binding;
    ak_time time;      // from 0 to AK_MAX_DURATION
    const float *from; // the rows on either side
    const float *to;
    uint32_t from_row; // their indices
    uint32_t to_row;
    float slopes[2]; // the weights of a spline's
    // The weights of the two rows, as polynomials in the stored cosine. The first terms are a
    // lerp's.
    uint32_t terms; // after those; AKI_USUAL_SLERP_TERMS at least
    float series[AKI_MAX_SLERP_TERMS + 1][2];
} aki_cursor;

typedef float aki_both_ends __attribute__((vector_size(4 * sizeof(float)))); // and two spare

static inline void aki_write_series(aki_cursor *cursor, double t, uint32_t count) {
    aki_both_ends term = {(float)(1 - t), (float)t};
    aki_both_ends squares = term * term;
    memcpy(cursor->series[0], &term, sizeof *cursor->series);
    size_t n = 0;
    for (; n < AKI_USUAL_SLERP_TERMS; n++) {
        term *= (squares - aki_slerp_steps[n].square) * aki_slerp_steps[n].scale;
        memcpy(cursor->series[n + 1], &term, sizeof *cursor->series);
    }
    for (; n < count; n++) {
        term *= (squares - aki_slerp_steps[n].square) * aki_slerp_steps[n].scale;
        memcpy(cursor->series[n + 1], &term, sizeof *cursor->series);
    }
    cursor->terms = (uint32_t)n;
}

static inline void aki_seek(const ak_binding *binding, ak_time time, aki_cursor *cursor) {
    const aki_timeline *timeline = &binding->timeline;
    aki_segment segment = {0};
    if (timeline->keys.count > 0) {
        segment = aki_guess_segment(&timeline->keys, time,
                                    (uint32_t)(int64_t)((double)time * timeline->key_rate));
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
    cursor->from_row = segment.from;
    cursor->to_row = segment.to;
    aki_write_series(cursor, t, timeline->slerp_terms);
}
