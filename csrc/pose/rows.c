#include "pose/rows.h"

#include "base/maths.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    // How far back from the end of a row a group looks for room, in floats. It bounds the search.
    WINDOW = 128,
    MOST_COMPONENTS = 5,
    // Floats before the first row and after the last, for the loads that reach past them.
    MARGIN = AKI_BLOCK,
};

static uint32_t components_of(const aki_group_plan *plan, bool is_spline) {
    return plan->property != AKI_ROTATION ? 3 : is_spline ? 4 : 5;
}

// The end of a row.
typedef struct row_end {
    // For each float, which of the lanes of a load from there are taken.
    aki_lane_bits taken[WINDOW + (MOST_COMPONENTS + 1) * AKI_BLOCK];
    uint32_t start;
    uint32_t length;
} row_end;

static void take_lanes(row_end *end, uint32_t at, uint32_t lanes) {
    AKI_EACH_BIT (lane, lanes) {
        for (uint32_t back = 0; back < AKI_BLOCK && back <= at + lane; back++) {
            end->taken[at + lane - back] |= 1 << back;
        }
        end->length = at + lane < end->length ? end->length : at + lane + 1;
    }
}

static bool overlaps_itself(uint32_t lanes, uint32_t stride, uint32_t components) {
    for (uint32_t i = 1; i < components && i * stride < AKI_BLOCK; i++) {
        if ((lanes & lanes << i * stride) != 0) {
            return true;
        }
    }
    return false;
}

static uint32_t first_room(const row_end *end, uint32_t lanes, uint32_t stride,
                           uint32_t components) {
    for (uint32_t at = 0;; at++) {
        uint32_t taken = 0;
        for (uint32_t i = 0; i < components; i++) {
            taken |= end->taken[at + i * stride];
        }
        if ((taken & lanes) == 0) {
            return at;
        }
    }
}

// Takes the stride with which the group ends soonest.
static void take_room(row_end *end, aki_group_plan *plan, uint32_t components) {
    uint32_t best = 0;
    uint32_t soonest = UINT32_MAX;
    for (uint32_t stride = 1; stride <= AKI_BLOCK; stride++) {
        if (!overlaps_itself(plan->moving, stride, components)) {
            uint32_t at = first_room(end, plan->moving, stride, components);
            if (at + (components - 1) * stride < soonest) {
                soonest = at + (components - 1) * stride;
                best = at;
                plan->stride = stride;
            }
        }
    }
    for (uint32_t i = 0; i < components; i++) {
        take_lanes(end, best + i * plan->stride, plan->moving);
    }
    plan->place = end->start + best;
    if (end->length > WINDOW) {
        uint32_t dropped = end->length - WINDOW;
        memmove(end->taken, end->taken + dropped, WINDOW * sizeof *end->taken);
        memset(end->taken + WINDOW, 0, dropped * sizeof *end->taken);
        end->start += dropped;
        end->length = WINDOW;
    }
}

uint32_t aki_interlock_groups(aki_group_plan *const groups[], uint32_t count, bool is_spline) {
    row_end end = {0};
    take_lanes(&end, 0, (1 << MARGIN) - 1);
    // The fullest go first, and leave their gaps to the others.
    for (int lanes = AKI_BLOCK; lanes > 0; lanes--) {
        for (uint32_t i = 0; i < count; i++) {
            if (__builtin_popcount(groups[i]->moving) == lanes) {
                take_room(&end, groups[i], components_of(groups[i], is_spline));
            }
        }
    }
    return end.start + end.length - MARGIN;
}

static size_t rows_a_time(const aki_timeline *timeline) {
    return timeline->is_spline ? AKI_SPLINE_ROWS : 1;
}

static size_t easing_bytes(const aki_timeline *timeline) {
    return (size_t)timeline->keys.count * timeline->eased_count * sizeof *timeline->easings;
}

size_t aki_rows_size(const aki_timeline *timeline) {
    size_t floats = rows_a_time(timeline) * timeline->row_floats * timeline->keys.count;
    floats += floats > 0 ? 2 * MARGIN : 0;
    return timeline->keys.count * sizeof(ak_time) + easing_bytes(timeline) + floats * sizeof(float);
}

static void write_lane(const aki_group_plan *plan, float *to, const float *value) {
    for (uint32_t i = 0; i < aki_property_width(plan->property); i++) {
        to[i * plan->stride] = value[i];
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
            write_lane(plan, to, parts[i]);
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
            (to - timeline->row_floats)[4 * plan->stride] = plan->clip->nlerp ? 0 : (float)-gap;
            widest_gap = aki_max(widest_gap, gap);
        }
        memcpy(before, value, sizeof before);
        aki_flush_packed(plan, value);
        write_lane(plan, to, value);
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
    ak_time end = timeline->keys.times[timeline->keys.count - 1];
    timeline->key_rate = end > 0 ? (timeline->keys.count - 1) / (double)end : 0;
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
