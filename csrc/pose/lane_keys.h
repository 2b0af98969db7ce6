// A group whose lanes have keys of their own. Each lane finds its key alone, through a grid over
// time; the kernels then load those keys side by side, and interpolate them together.
#pragma once

#include "pose/easing_table.h"
#include "pose/group_plan.h"

#include <string.h>

// A time as the sum of two floats, so that lanes can subtract one from another exactly.
typedef struct aki_split_time {
    float low;
    float high;
} aki_split_time;

static inline aki_split_time aki_split(ak_time time) {
    const ak_time low_bits = (1 << 23) - 1;
    return (aki_split_time){(float)(time & low_bits), (float)(time & ~low_bits)};
}

// Times that are not negative are in the order of these numbers.
static inline uint64_t aki_time_rank(const aki_split_time *time) {
    uint32_t bits[2];
    memcpy(bits, time, sizeof bits);
    return (uint64_t)bits[1] << 32 | bits[0];
}

// It leads to the key after it in memory, which for a lane's last key gets no weight.
typedef struct aki_lane_key {
    float value[4]; // a rotation is on the side of the key before
    aki_split_time time;
    float rate; // the fraction of the way to the next key that one flick is; 0 if there is no way
    aki_piece_range easing;
} aki_lane_key;

// What a key has besides, in a group with any cubic key.
typedef struct aki_lane_spline {
    float to[4]; // in place of the next key's value, since a spline's sign and length matter
    float leaving[4];
    float arriving[4];
    float is_cubic; // 1 or 0
    float unused[3];
} aki_lane_spline;

struct aki_lane_keys {
    const aki_lane_key *keys;       // lane after lane
    const aki_lane_spline *splines; // beside those, or NULL
    const aki_easing_piece *pieces; // NULL if nothing is eased
    const ak_keys **channels;       // by column, if any easing is without pieces; else NULL
    // For the start of each cell, and then for the end of time: the key that each moving lane is
    // on.
    const uint32_t *grid;
    uint32_t last_cell;
    uint8_t columns[AKI_BLOCK]; // of the grid, by lane; 0 for one that does not move
    aki_lane_bits moving;
    uint8_t cell_shift; // a cell is 2 to this many flicks long
    uint8_t column_count;
    uint8_t slerp_terms;
};

// For the groups of that kind, whose places count them.
size_t aki_lane_keys_size(const aki_group_plan *groups, uint32_t count);

// Fills zeroed memory of that size, which starts with an aki_lane_keys for each.
void aki_fill_lane_keys(const aki_group_plan *groups, uint32_t count,
                        const aki_easing_table *easings, const aki_easing_piece *pieces,
                        void *memory);

// The grid's row for a time.
static inline const uint32_t *aki_cell_at(const aki_lane_keys *group, ak_time time) {
    uint64_t cell = (uint64_t)time >> group->cell_shift;
    return group->grid + (cell < group->last_cell ? cell : group->last_cell) * group->column_count;
}

// The last key of a cell's column that is at or before the time, or else the first.
static inline const aki_lane_key *aki_find_lane_key(const aki_lane_keys *group,
                                                    const uint32_t *cell, uint64_t rank) {
    const aki_lane_key *key = &group->keys[cell[0]];
    const aki_lane_key *last = &group->keys[cell[group->column_count]];
    // Few cells hold more than one key, and this step needs no branch.
    key += (key < last) & (aki_time_rank(&key[1].time) <= rank);
    if (__builtin_expect((key < last) & (aki_time_rank(&key[1].time) <= rank), 0)) {
        for (size_t span = last - key + 1; span > 1; span -= span / 2) {
            key += aki_time_rank(&key[span / 2].time) <= rank ? span / 2 : 0;
        }
    }
    return key;
}
