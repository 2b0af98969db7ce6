#include "pose/lane_keys.h"

#include "base/maths.h"
#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    MOST_CELLS_A_SEGMENT = 3
};

// What a group needs, and where that lies in the memory of them all.
typedef struct layout {
    aki_lane_keys group; // without its pointers
    uint32_t key_count;
    bool is_eased;
    bool has_splines;
    size_t keys;
    size_t splines;
    size_t channels;
    size_t grid;
} layout;

// Unlike aki_reserve, it starts no cache line: small groups would mostly be padding.
static size_t append(size_t *size, size_t bytes) {
    size_t start = *size;
    *size += (bytes + sizeof(aki_lane_key) - 1) / sizeof(aki_lane_key) * sizeof(aki_lane_key);
    return start;
}

static layout lay_out(const aki_group_plan *plan, size_t *size) {
    uint32_t columns = __builtin_popcount(plan->moving);
    layout out = {.group = {.moving = plan->moving, .column_count = columns}};
    ak_time end = 0;
    AKI_EACH_BIT (lane, plan->moving) {
        const ak_keys *keys = plan->keys[lane];
        uint32_t cubic = aki_count_segments(keys, AK_CURVE_TANGENTS);
        out.key_count += keys->count;
        out.has_splines |= cubic > 0;
        out.is_eased |= cubic + aki_count_segments(keys, AK_CURVE_LINEAR) < keys->count - 1;
        end = keys->times[keys->count - 1] > end ? keys->times[keys->count - 1] : end;
    }
    // Each moving channel has a segment at least.
    ak_time most_cells = (ak_time)MOST_CELLS_A_SEGMENT * (out.key_count - columns) / columns;
    while (end >> out.group.cell_shift >= most_cells) {
        out.group.cell_shift++;
    }
    out.group.last_cell = (uint32_t)(end >> out.group.cell_shift);
    out.keys = append(size, (out.key_count + 1) * sizeof(aki_lane_key));
    out.splines = append(size, out.has_splines ? out.key_count * sizeof(aki_lane_spline) : 0);
    out.channels = append(size, out.is_eased ? columns * sizeof(ak_keys *) : 0);
    out.grid = append(size, ((size_t)out.group.last_cell + 2) * columns * sizeof(uint32_t));
    return out;
}

// The aki_lane_keys come first, then what each group has.
static size_t heads_size(const aki_group_plan *groups, uint32_t count) {
    size_t heads = 0;
    for (uint32_t i = 0; i < count; i++) {
        heads += groups[i].kind == AKI_GROUP_LANE_KEYS;
    }
    size_t size = 0;
    append(&size, heads * sizeof(aki_lane_keys));
    return size;
}

size_t aki_lane_keys_size(const aki_group_plan *groups, uint32_t count) {
    size_t size = heads_size(groups, count);
    for (const aki_group_plan *plan = groups; plan < groups + count; plan++) {
        if (plan->kind == AKI_GROUP_LANE_KEYS) {
            lay_out(plan, &size);
        }
    }
    return size;
}

// Returns the widest gap between rotations that are slerped. `splines` may be NULL.
static double fill_lane(const aki_group_plan *plan, uint32_t lane, const aki_easing_table *easings,
                        aki_lane_key *keys, aki_lane_spline *splines) {
    const ak_keys *channel = plan->keys[lane];
    double widest_gap = 0;
    float next[4];
    aki_packed_key(plan, lane, 0, next);
    for (uint32_t i = 0; i < channel->count; i++) {
        aki_lane_key *key = &keys[i];
        *key = (aki_lane_key){.time = aki_split(channel->times[i]), .easing = {0, 1}};
        float before[4];
        memcpy(before, next, sizeof next);
        memcpy(key->value, next, sizeof next);
        aki_flush_packed(plan, key->value);
        if (i + 1 == channel->count) {
            break;
        }
        aki_packed_key(plan, lane, i + 1, next);
        double gap = plan->property == AKI_ROTATION ? aki_align_rotation(before, next) : 0;
        ak_time start = channel->times[i];
        ak_time end = channel->times[i + 1];
        if (end == start) {
            continue;
        }
        key->rate = (float)(1 / (double)(end - start));
        key->easing = aki_pieces_of(easings, aki_key_easing(channel, i));
        if (splines != NULL && aki_key_easing(channel, i).curve == AK_CURVE_TANGENTS) {
            aki_spline spline = aki_packed_spline(plan, lane, start, end);
            memcpy(key->value, spline.from, sizeof spline.from);
            memcpy(splines[i].to, spline.to, sizeof spline.to);
            memcpy(splines[i].leaving, spline.leaving, sizeof spline.leaving);
            memcpy(splines[i].arriving, spline.arriving, sizeof spline.arriving);
            splines[i].is_cubic = 1;
            continue;
        }
        if (splines != NULL) {
            memcpy(splines[i].to, next, sizeof next);
            aki_flush_packed(plan, splines[i].to);
        }
        widest_gap = aki_max(widest_gap, gap);
    }
    return widest_gap;
}

static void fill_column(const aki_lane_keys *group, const ak_keys *channel, uint32_t first_key,
                        uint32_t *column) {
    uint32_t key = 0;
    for (ak_time cell = 0; cell <= group->last_cell + 1; cell++, column += group->column_count) {
        while (key + 1 < channel->count && channel->times[key + 1] <= cell << group->cell_shift) {
            key++;
        }
        *column = first_key + key;
    }
}

static bool lacks_pieces(const aki_lane_key *keys, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (keys[i].easing.count == 0) {
            return true;
        }
    }
    return false;
}

static aki_lane_keys fill_group(const aki_group_plan *plan, layout at,
                                const aki_easing_table *easings, void *memory) {
    aki_lane_key *keys = aki_at(memory, at.keys);
    aki_lane_spline *splines = at.has_splines ? aki_at(memory, at.splines) : NULL;
    uint32_t *grid = aki_at(memory, at.grid);
    aki_lane_keys group = at.group;
    group.keys = keys;
    group.splines = splines;
    group.grid = grid;
    const ak_keys **channels = (const ak_keys **)aki_at(memory, at.channels);
    double widest_gap = 0;
    uint32_t first = 0;
    uint32_t column = 0;
    AKI_EACH_BIT (lane, plan->moving) {
        double gap =
            fill_lane(plan, lane, easings, keys + first, splines != NULL ? splines + first : NULL);
        widest_gap = aki_max(widest_gap, gap);
        fill_column(&group, plan->keys[lane], first, grid + column);
        if (at.is_eased) {
            channels[column] = plan->keys[lane];
        }
        first += plan->keys[lane]->count;
        group.columns[lane] = column++;
    }
    group.channels = lacks_pieces(keys, at.key_count) ? channels : NULL;
    group.slerp_terms = aki_count_slerp_terms(plan->clip, widest_gap, at.is_eased);
    return group;
}

void aki_fill_lane_keys(const aki_group_plan *groups, uint32_t count,
                        const aki_easing_table *easings, const aki_easing_piece *pieces,
                        void *memory) {
    aki_lane_keys *heads = memory;
    size_t size = heads_size(groups, count);
    for (const aki_group_plan *plan = groups; plan < groups + count; plan++) {
        if (plan->kind == AKI_GROUP_LANE_KEYS) {
            layout at = lay_out(plan, &size);
            heads[plan->place] = fill_group(plan, at, easings, memory);
            heads[plan->place].pieces = at.is_eased ? pieces : NULL;
        }
    }
}
