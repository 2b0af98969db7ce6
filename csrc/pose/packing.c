#include "pose/packing.h"

#include "base/memory.h"
#include "pose/constancy.h"
#include "pose/ground.h"
#include "pose/matching.h"
#include "pose/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Rows may bring a binding to this many times the size of its channels' times, values and cubic
// tangents as floats, plus a fixed allowance. Lanes with their own keys need no more.
enum {
    BUDGET_FACTOR = 3,
    BUDGET_ALLOWANCE = 8192,
};

typedef struct planner {
    aki_packing *packing;
    const ak_keys **moving; // the channels that move, sorted by their timing
    uint32_t moving_count;
    uint32_t moving_groups;
    aki_group_plan **fitting; // the groups that fit the timeline last tried
} planner;

// The ways to choose a timeline, the fastest to sample first.
typedef enum timing {
    MERGED_LINES,   // the times of all linear channels
    MERGED_SPLINES, // or of all cubic ones
    SAME_EASINGS,   // the commonest times and easings
    SAME_TIMES,     // the commonest times, with easings for each lane
    TIMINGS,
} timing;

static bool is_all(const ak_keys *keys, ak_curve curve) {
    return keys->easing_count == 0 ? curve == AK_CURVE_LINEAR
                                   : aki_count_segments(keys, curve) == keys->count - 1;
}

static bool has_spline(const ak_keys *keys) {
    return keys->easing_count > 0 && aki_count_segments(keys, AK_CURVE_TANGENTS) > 0;
}

static bool has_jump(const ak_keys *keys) {
    for (uint32_t i = 1; i < keys->count; i++) {
        if (keys->times[i] == keys->times[i - 1]) {
            return true;
        }
    }
    return false;
}

// Whether quaternions are near unit length, and each segment's slopes add up to `limit` at most.
static bool is_tame_spline(const ak_keys *keys, double limit) {
    for (size_t key = 0; key < keys->count; key++) {
        const float *value = &keys->values[4 * key];
        double squared = aki_rotation_dot(value, value);
        if (squared < 0.25 || squared > 4) {
            return false;
        }
        if (key > 0) {
            const float *leaving = &keys->out_tangents[4 * (key - 1)];
            const float *arriving = &keys->in_tangents[4 * key];
            double slopes = sqrt(aki_rotation_dot(leaving, leaving)) +
                            sqrt(aki_rotation_dot(arriving, arriving));
            if (slopes * ak_to_seconds(keys->times[key] - keys->times[key - 1]) > limit) {
                return false;
            }
        }
    }
    return true;
}

// The squared length of a wild spline is out of a float's range.
static bool needs_doubles(aki_property property, const ak_keys *keys) {
    return aki_is_euler(property, keys) ||
           (property == AKI_ROTATION && has_spline(keys) && !is_tame_spline(keys, 1e6));
}

static bool is_at_rest(const aki_group_plan *plan, uint32_t lane) {
    if (plan->property == AKI_ROTATION) {
        return false; // the sum of rotations starts at zero
    }
    aki_loose_channel channel = aki_planned_channel(plan, lane);
    float rest[4];
    float value[4];
    aki_read_slot(plan->skeleton->rest_pose, channel.slot, plan->property, rest);
    aki_sample_joint(plan->clip, plan->skeleton, channel, 0, value);
    return aki_same_value(plan->skeleton, plan->property, rest, value);
}

static void match_channels(aki_packing *packing, const ak_clip *clip, const ak_skeleton *skeleton) {
    for (uint32_t i = 0; i < packing->group_count; i++) {
        packing->groups[i] = (aki_group_plan){.clip = clip,
                                              .skeleton = skeleton,
                                              .block = i / AKI_JOINT_PROPERTIES,
                                              .property = i % AKI_JOINT_PROPERTIES};
    }
    for (const ak_channel *channel = clip->channels; channel < clip->channels + clip->channel_count;
         channel++) {
        aki_property property = aki_channel_property(channel);
        int32_t joint = aki_match_target(clip, skeleton, channel->target);
        if (property != AKI_OTHER_PROPERTY && joint >= 0) {
            uint32_t slot = skeleton->slot_of[joint];
            aki_group_plan *plan =
                &packing->groups[slot / AKI_BLOCK * AKI_JOINT_PROPERTIES + property];
            plan->keys[slot % AKI_BLOCK] = &channel->keys;
            packing->channel_count++;
        }
    }
}

static void sort_lanes(planner *self, aki_group_plan *plan, const aki_ground *ground) {
    for (uint32_t lane = 0; lane < AKI_BLOCK; lane++) {
        aki_loose_channel channel = aki_planned_channel(plan, lane);
        if (channel.keys == NULL) {
            continue;
        }
        bool travels = ground != NULL && aki_ground_holds(ground, channel.slot, plan->property);
        bool is_frozen = ground != NULL && aki_ground_freezes(ground, channel.slot, plan->property);
        if (is_frozen ||
            (!travels && aki_is_constant(plan->skeleton, plan->property, channel.keys))) {
            plan->constant |= !is_at_rest(plan, lane) << lane;
        } else if (travels || needs_doubles(plan->property, channel.keys)) {
            plan->loose |= 1 << lane;
            self->packing->loose_count++;
        } else {
            plan->moving |= 1 << lane;
            self->moving[self->moving_count++] = channel.keys;
        }
    }
    self->moving_groups += plan->moving != 0;
    plan->kind = plan->moving != 0 ? AKI_GROUP_LANE_KEYS : AKI_GROUP_STILL;
}

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_key_times(const ak_keys *a, const ak_keys *b) {
    return a->count != b->count ? compare(a->count, b->count)
                                : memcmp(a->times, b->times, a->count * sizeof(ak_time));
}

// By their times, then by their easings. The last key's easing leads nowhere.
static int compare_timings(const void *left, const void *right) {
    const ak_keys *a = *(const ak_keys *const *)left;
    const ak_keys *b = *(const ak_keys *const *)right;
    int order = compare_key_times(a, b);
    bool is_eased = a->easing_count > 0 || b->easing_count > 0;
    for (uint32_t key = 0; is_eased && order == 0 && key + 1 < a->count; key++) {
        order = aki_compare_easings(aki_key_easing(a, key), aki_key_easing(b, key));
    }
    return order;
}

// The times of all the channels that follow `curve` throughout and have no jump, in `times`.
static aki_timeline merge_times(const planner *self, ak_curve curve, ak_time *times) {
    size_t gathered = 0;
    const ak_keys *last = NULL;
    for (uint32_t i = 0; i < self->moving_count; i++) {
        const ak_keys *keys = self->moving[i];
        if ((last == NULL || compare_key_times(last, keys) != 0) && is_all(keys, curve) &&
            !has_jump(keys)) {
            memcpy(times + gathered, keys->times, keys->count * sizeof *times);
            gathered += keys->count;
            last = keys;
        }
    }
    aki_sort_times(times, gathered);
    uint32_t rows = 0;
    for (size_t i = 0; i < gathered; i++) {
        if (rows == 0 || times[i] != times[rows - 1]) {
            times[rows++] = times[i];
        }
    }
    return (aki_timeline){.keys = {.count = rows, .times = times},
                          .is_spline = curve == AK_CURVE_TANGENTS};
}

// What the most channels share, splines aside.
static aki_timeline commonest_timing(const planner *self, timing way) {
    const ak_keys **moving = self->moving;
    aki_timeline best = {0};
    uint32_t most = 0;
    for (uint32_t first = 0, end = 0; first < self->moving_count; first = end) {
        while (end < self->moving_count &&
               (way == SAME_TIMES ? compare_key_times(moving[first], moving[end])
                                  : compare_timings(&moving[first], &moving[end])) == 0) {
            end++;
        }
        if (end - first > most && !has_spline(moving[first])) {
            most = end - first;
            best.keys = *moving[first];
        }
    }
    best.keys.easing_count = way == SAME_TIMES ? 0 : best.keys.easing_count;
    return best;
}

// Whether keys added between its own would leave its curve as it is. A piece of a rotation's spline
// must not start at a length of zero, and rounding would choose which way a half turn goes.
static bool can_resample(const aki_group_plan *plan, const ak_keys *keys, bool is_spline) {
    if (plan->property != AKI_ROTATION) {
        return true;
    }
    for (size_t key = 1; key < keys->count; key++) {
        double cosine = aki_rotation_dot(&keys->values[4 * (key - 1)], &keys->values[4 * key]);
        if (is_spline ? cosine <= 0 : fabs(cosine) < 1e-3) {
            return false;
        }
    }
    return is_spline ? is_tame_spline(keys, 2) : !plan->clip->nlerp;
}

static bool channel_fits(const planner *self, const aki_group_plan *plan, const ak_keys *keys,
                         const aki_timeline *timeline, timing way) {
    const ak_keys *shared = &timeline->keys;
    if (way == SAME_EASINGS) {
        return compare_timings(&keys, &shared) == 0;
    }
    if (way == SAME_TIMES) {
        return compare_key_times(keys, shared) == 0 && !has_spline(keys) &&
               aki_table_easings(self->packing->easings, keys);
    }
    return is_all(keys, timeline->is_spline ? AK_CURVE_TANGENTS : AK_CURVE_LINEAR) &&
           !has_jump(keys) &&
           (keys->count == shared->count || can_resample(plan, keys, timeline->is_spline));
}

static bool is_eased(const aki_group_plan *plan) {
    AKI_EACH_BIT (lane, plan->moving) {
        if (!is_all(plan->keys[lane], AK_CURVE_LINEAR)) {
            return true;
        }
    }
    return false;
}

// What a group's channels add to the budget, less the most that it takes outside rows.
static int64_t budget_of(const aki_group_plan *plan, bool in_rows) {
    int64_t floats = 0;
    for (uint32_t lane = 0; lane < AKI_BLOCK; lane++) {
        const ak_keys *keys = plan->keys[lane];
        bool spends_its_own = !in_rows && (plan->moving >> lane & 1);
        if (keys != NULL && !spends_its_own) {
            floats += (int64_t)keys->count * (1 + keys->width * (has_spline(keys) ? 3 : 1));
        }
    }
    size_t taken = sizeof(aki_group) + (plan->constant != 0 ? sizeof(float[4][AKI_BLOCK]) : 0) +
                   __builtin_popcount(plan->loose) * sizeof(aki_loose_channel);
    return BUDGET_FACTOR * floats * (int64_t)sizeof(float) - (int64_t)taken;
}

// Lays out the rows of the groups that fit. Returns how many those are, or 0 if over the budget.
static uint32_t try_timeline(planner *self, aki_timeline *timeline, timing way) {
    if (timeline->keys.count == 0) {
        return 0;
    }
    const int64_t alignment_slack = 8 * 64;
    int64_t budget = BUDGET_ALLOWANCE - (int64_t)sizeof(ak_binding) - alignment_slack;
    uint32_t count = 0;
    timeline->eased_count = 0;
    for (uint32_t i = 0; i < self->packing->group_count; i++) {
        aki_group_plan *plan = &self->packing->groups[i];
        bool fits = plan->moving != 0;
        AKI_EACH_BIT (lane, plan->moving) {
            fits = fits && channel_fits(self, plan, plan->keys[lane], timeline, way);
        }
        if (fits) {
            self->fitting[count++] = plan;
            plan->eased = timeline->eased_count;
            timeline->eased_count += way == SAME_TIMES && is_eased(plan);
        }
        // A skeleton's size is no fault of the clip's.
        int64_t share = budget_of(plan, fits);
        budget += !aki_is_empty(plan) || share > 0 ? share : 0;
    }
    timeline->row_floats = aki_interlock_groups(self->fitting, count, timeline->is_spline);
    return (int64_t)aki_rows_size(timeline) <= budget ? count : 0;
}

// Takes the timeline that the most groups fit. Exported clips key on a few sets of frames, which
// merge well; irregular keys would multiply the rows.
static void choose_timeline(planner *self, ak_time *linear_times, ak_time *spline_times) {
    aki_timeline timelines[TIMINGS] = {
        [MERGED_LINES] = merge_times(self, AK_CURVE_LINEAR, linear_times),
        [MERGED_SPLINES] = merge_times(self, AK_CURVE_TANGENTS, spline_times),
        [SAME_EASINGS] = commonest_timing(self, SAME_EASINGS),
        [SAME_TIMES] = commonest_timing(self, SAME_TIMES),
    };
    timing best = 0;
    uint32_t most = 0;
    for (timing way = 0; way < TIMINGS && most < self->moving_groups; way++) {
        uint32_t count = try_timeline(self, &timelines[way], way);
        best = count > most ? way : best;
        most = count > most ? count : most;
    }
    if (most > 0) {
        try_timeline(self, &timelines[best], best);
        self->packing->timeline = timelines[best];
    }
    for (uint32_t i = 0; i < most; i++) {
        aki_group_plan *plan = self->fitting[i];
        plan->kind = best == MERGED_SPLINES                 ? AKI_GROUP_SPLINE_ROWS
                     : best == SAME_TIMES && is_eased(plan) ? AKI_GROUP_EASED_ROWS
                                                            : AKI_GROUP_ROWS;
    }
}

static void place_lane_keys(aki_packing *packing) {
    uint32_t place = 0;
    for (uint32_t i = 0; i < packing->group_count; i++) {
        aki_group_plan *plan = &packing->groups[i];
        if (plan->kind == AKI_GROUP_LANE_KEYS) {
            plan->place = place++;
            AKI_EACH_BIT (lane, plan->moving) {
                aki_table_easings(packing->easings, plan->keys[lane]);
            }
        }
    }
}

bool aki_plan_packing(aki_packing *packing, const ak_allocator *allocator, const ak_clip *clip,
                      const ak_skeleton *skeleton, const aki_ground *ground) {
    size_t key_counts[2] = {0}; // in channels without splines, and with
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        key_counts[has_spline(&clip->channels[i].keys)] += clip->channels[i].keys.count;
    }
    uint32_t group_count = skeleton->block_count * AKI_JOINT_PROPERTIES;
    size_t size = group_count * sizeof(aki_group_plan);
    size_t easings = aki_reserve(&size, sizeof(aki_easing_table));
    size_t moving = aki_reserve(&size, clip->channel_count * sizeof(ak_keys *));
    size_t fitting = aki_reserve(&size, group_count * sizeof(aki_group_plan *));
    size_t linear_times = aki_reserve(&size, key_counts[0] * sizeof(ak_time));
    size_t spline_times = aki_reserve(&size, key_counts[1] * sizeof(ak_time));
    void *memory = aki_allocate(allocator, size);
    if (memory == NULL) {
        return false;
    }
    *packing = (aki_packing){.groups = memory,
                             .group_count = group_count,
                             .easings = aki_at(memory, easings),
                             .memory = memory,
                             .memory_size = size};
    planner self = {.packing = packing,
                    .moving = (const ak_keys **)aki_at(memory, moving),
                    .fitting = (aki_group_plan **)aki_at(memory, fitting)};
    aki_easing_table_init(packing->easings);
    match_channels(packing, clip, skeleton);
    for (uint32_t i = 0; i < group_count; i++) {
        sort_lanes(&self, &packing->groups[i], ground);
    }
    qsort((void *)self.moving, self.moving_count, sizeof(ak_keys *), compare_timings);
    choose_timeline(&self, aki_at(memory, linear_times), aki_at(memory, spline_times));
    place_lane_keys(packing);
    return true;
}

void aki_free_packing(aki_packing *packing, const ak_allocator *allocator) {
    aki_free(allocator, packing->memory, packing->memory_size);
}
