#include "pose/rows.h"

#include "base/maths.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    // How far back from the end of a row a group looks for room, in floats. It bounds the search.
    WINDOW = 256,
    MOST_COMPONENTS = 5,
};

static uint32_t components_of(const aki_group_plan *plan, bool is_spline) {
    return plan->property != AKI_ROTATION ? 3 : is_spline ? 4 : 5;
}

// The floats at the end of a row that are taken.
typedef struct row_end {
    bool taken[WINDOW + MOST_COMPONENTS * AKI_BLOCK];
    uint32_t start;
    uint32_t length;
} row_end;

static bool has_room(const row_end *end, uint32_t at, uint32_t lanes, uint32_t components) {
    for (uint32_t i = 0; i < components; i++) {
        AKI_EACH_BIT (lane, lanes) {
            if (end->taken[at + i * AKI_BLOCK + lane]) {
                return false;
            }
        }
    }
    return true;
}

static uint32_t take_room(row_end *end, uint32_t lanes, uint32_t components) {
    uint32_t at = 0;
    while (!has_room(end, at, lanes, components)) {
        at++;
    }
    for (uint32_t i = 0; i < components; i++) {
        AKI_EACH_BIT (lane, lanes) {
            uint32_t index = at + i * AKI_BLOCK + lane;
            end->taken[index] = true;
            end->length = index < end->length ? end->length : index + 1;
        }
    }
    uint32_t place = end->start + at;
    if (end->length > WINDOW) {
        uint32_t dropped = end->length - WINDOW;
        memmove(end->taken, end->taken + dropped, WINDOW);
        memset(end->taken + WINDOW, 0, dropped);
        end->start += dropped;
        end->length = WINDOW;
    }
    return place;
}

uint32_t aki_interlock_groups(aki_group_plan *const groups[], uint32_t count, bool is_spline) {
    row_end end = {0};
    // The fullest go first, and leave their gaps to the others.
    for (int lanes = AKI_BLOCK; lanes > 0; lanes--) {
        for (uint32_t i = 0; i < count; i++) {
            if (__builtin_popcount(groups[i]->moving) == lanes) {
                groups[i]->place =
                    take_room(&end, groups[i]->moving, components_of(groups[i], is_spline));
            }
        }
    }
    return end.start + end.length;
}

static size_t rows_a_time(const aki_timeline *timeline) {
    return timeline->is_spline ? AKI_SPLINE_ROWS : 1;
}

static size_t easing_bytes(const aki_timeline *timeline) {
    return (size_t)timeline->keys.count * timeline->eased_count * sizeof *timeline->easings;
}

size_t aki_rows_size(const aki_timeline *timeline) {
    // A load may reach past the last row's last lane.
    size_t floats = rows_a_time(timeline) * timeline->row_floats * timeline->keys.count + AKI_BLOCK;
    return timeline->keys.count * sizeof(ak_time) + easing_bytes(timeline) + floats * sizeof(float);
}

static void write_lane(float *to, const float *value, uint32_t width) {
    for (uint32_t i = 0; i < width; i++) {
        to[i * AKI_BLOCK] = value[i];
    }
}

static void fill_spline_lane(const aki_timeline *timeline, const aki_group_plan *plan,
                             uint32_t lane, float *to) {
    const ak_time *times = timeline->keys.times;
    for (uint32_t row = 0; row < timeline->keys.count; row++) {
        ak_time end = times[row + 1 < timeline->keys.count ? row + 1 : row];
        aki_spline spline = aki_packed_spline(plan, lane, times[row], end);
        const float *parts[AKI_SPLINE_ROWS] = {spline.from, spline.leaving, spline.arriving};
        for (int i = 0; i < AKI_SPLINE_ROWS; i++, to += timeline->row_floats) {
            write_lane(to, parts[i], aki_property_width(plan->property));
        }
    }
}

// Returns the widest gap between neighbouring rotations.
static double fill_linear_lane(const aki_timeline *timeline, const aki_group_plan *plan,
                               uint32_t lane, float *to) {
    double widest_gap = 0;
    float before[4];
    for (uint32_t row = 0; row < timeline->keys.count; row++, to += timeline->row_floats) {
        float value[4];
        if (plan->keys[lane]->count == timeline->keys.count) {
            aki_packed_key(plan, lane, row, value);
        } else {
            aki_packed_value(plan, lane, timeline->keys.times[row], value);
        }
        if (plan->property == AKI_ROTATION && row > 0) {
            double gap = aki_align_rotation(before, value);
            (to - timeline->row_floats)[4 * AKI_BLOCK] = (float)-gap;
            widest_gap = aki_max(widest_gap, gap);
        }
        memcpy(before, value, sizeof before);
        aki_flush_packed(plan, value);
        write_lane(to, value, aki_property_width(plan->property));
    }
    return widest_gap;
}

void aki_fill_rows(aki_timeline *timeline, const aki_group_plan *groups, uint32_t count,
                   const aki_easing_table *easings, void *memory) {
    size_t time_bytes = timeline->keys.count * sizeof(ak_time);
    aki_piece_range(*ranges)[AKI_BLOCK] = aki_at(memory, time_bytes);
    float *rows = aki_at(ranges, easing_bytes(timeline));
    timeline->easings = (const aki_piece_range(*)[AKI_BLOCK])ranges;
    timeline->rows = rows;
    if (timeline->keys.count == 0) {
        return;
    }
    timeline->keys.times = memcpy(memory, timeline->keys.times, time_bytes);
    double widest_gap = 0;
    for (const aki_group_plan *plan = groups; plan < groups + count; plan++) {
        AKI_EACH_BIT (lane, plan->moving) {
            if (plan->kind == AKI_GROUP_SPLINE_ROWS) {
                fill_spline_lane(timeline, plan, lane, rows + plan->place + lane);
            } else if (plan->kind == AKI_GROUP_ROWS || plan->kind == AKI_GROUP_EASED_ROWS) {
                double gap = fill_linear_lane(timeline, plan, lane, rows + plan->place + lane);
                widest_gap = aki_max(widest_gap, gap);
            }
            for (uint32_t row = 0;
                 plan->kind == AKI_GROUP_EASED_ROWS && row + 1 < timeline->keys.count; row++) {
                ranges[(size_t)row * timeline->eased_count + plan->eased][lane] =
                    aki_pieces_of(easings, aki_key_easing(plan->keys[lane], row));
            }
        }
    }
    timeline->slerp_terms = aki_count_slerp_terms(
        groups->clip, widest_gap, timeline->keys.easing_count > 0 || timeline->eased_count > 0);
}

#define STEP(n) {(n) * (n), 1.0 / ((n) * (2 * (n) + 1))}
#define FIVE_STEPS(n) STEP(n), STEP((n) + 1), STEP((n) + 2), STEP((n) + 3), STEP((n) + 4)
_Static_assert(AKI_MAX_SLERP_TERMS == 20, "each term has a step");
const aki_slerp_step aki_slerp_steps[] = {FIVE_STEPS(1), FIVE_STEPS(6), FIVE_STEPS(11),
                                          FIVE_STEPS(16)};
