// The kernels for lanes with keys of their own. Only sampling_kernels.h includes this. Lanes that
// do not move get another's key.
#pragma once

#include "pose/lane_keys.h"
#include "pose/lane_value.h"

#include <stddef.h>

// The key that each lane is on, and how far it is toward the next, with its easing applied.
typedef struct lane_segments {
    const void *keys[LANES];
    lane fraction;
} lane_segments;

static ALWAYS_INLINE void find_keys(const aki_lane_keys *group, ak_time time, uint32_t at,
                                    const void *keys[LANES]) {
    const uint32_t *cell = aki_cell_at(group, time);
    aki_split_time split = aki_split(time);
    uint64_t rank = aki_time_rank(&split);
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        keys[i] = group->moving >> (at + i) & 1
                      ? aki_find_lane_key(group, cell + group->columns[at + i], rank)
                      : group->keys;
    }
}

// Puts the eased fraction in each lane whose easing has no pieces. Those get the straight line.
static NEVER_INLINE lane ease_one_by_one(const aki_lane_keys *group, ak_time time, uint32_t at,
                                         lane fraction) {
    const void *keys[LANES];
    float fractions[LANES];
    find_keys(group, time, at, keys);
    lane_store(fractions, fraction);
    AKI_EACH_BIT (i, bits_at(group->moving, at)) {
        if (((const aki_lane_key *)keys[i])->easing.count == 0) {
            const ak_keys *channel = group->channels[group->columns[at + i]];
            fractions[i] = (float)aki_find_segment(channel, time).fraction;
        }
    }
    return lane_load(fractions);
}

static ALWAYS_INLINE lane ease_lanes(const aki_lane_keys *group, ak_time time, uint32_t at,
                                     const lane_segments *found) {
    float fractions[LANES];
    lane_store(fractions, found->fraction * AKI_FRACTION_SCALE);
    const void *pieces[LANES];
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        const aki_lane_key *key = found->keys[i];
        pieces[i] = aki_piece_at(group->pieces, &key->easing, (int32_t)fractions[i]);
    }
    lane fraction = found->fraction;
    if (group->channels != NULL) {
        fraction = ease_one_by_one(group, time, at, fraction);
    }
    lane eased = follow_pieces(pieces, fraction);
    return lane_where_negative(-found->fraction, eased, lane_splat(0));
}

static ALWAYS_INLINE void find_segments(const aki_lane_keys *group, ak_time time, uint32_t at,
                                        lane_segments *found) {
    find_keys(group, time, at, found->keys);
    aki_split_time now = aki_split(time);
    lane_value timing = load_values(found->keys, offsetof(aki_lane_key, time)); // and the rate
    lane elapsed = (now.low - timing.of[0]) + (now.high - timing.of[1]);
    found->fraction = lane_min(lane_max(elapsed * timing.of[2], lane_splat(0)), lane_splat(1));
    if (group->pieces != NULL) {
        found->fraction = ease_lanes(group, time, at, found);
    }
}

// Where each lane is going, and what a spline's slopes add on the way.
typedef struct lane_splines {
    lane_value to;
    lane_value bulge;
    lane is_cubic;
} lane_splines;

// It turns the fraction of a cubic key into the weight of its far end.
static ALWAYS_INLINE lane_splines load_splines(const aki_lane_keys *group, lane_segments *found) {
    const void *records[LANES];
    for (int i = 0; i < LANES; i++) {
        records[i] = &group->splines[(const aki_lane_key *)found->keys[i] - group->keys];
    }
    lane_splines splines = {
        .to = load_values(records, offsetof(aki_lane_spline, to)),
        .is_cubic = load_values(records, offsetof(aki_lane_spline, is_cubic)).of[0],
    };
    lane_value leaving = load_values(records, offsetof(aki_lane_spline, leaving));
    lane_value arriving = load_values(records, offsetof(aki_lane_spline, arriving));
    lane t = found->fraction;
    lane u = 1.0F - t;
    for (int i = 0; i < 4; i++) {
        splines.bulge.of[i] = (leaving.of[i] * u - arriving.of[i] * t) * (t * u);
    }
    found->fraction = lane_where_negative(-splines.is_cubic, t * t * (3.0F - (t + t)), t);
    return splines;
}

static NEVER_INLINE void sample_lane_vectors(const aki_lane_keys *group, ak_time time, uint32_t at,
                                             lane_value *out) {
    lane_segments found;
    find_segments(group, time, at, &found);
    lane_value value = load_values(found.keys, 0);
    if (group->splines == NULL) {
        value = lerp_values(value, load_values(found.keys, sizeof(aki_lane_key)), found.fraction);
    } else {
        lane_splines splines = load_splines(group, &found);
        value = add_values(lerp_values(value, splines.to, found.fraction), splines.bulge);
    }
    for (int i = 0; i < 3; i++) {
        lane_store((float *)&out->of[i], value.of[i]);
    }
}

static NEVER_INLINE void sample_lane_rotations(const aki_lane_keys *group, ak_time time,
                                               uint32_t at, lane_value *out) {
    lane_segments found;
    find_segments(group, time, at, &found);
    lane_mask moving = lane_mask_of(group->moving >> at);
    lane_value from = load_values(found.keys, 0);
    lane_value value;
    if (group->splines == NULL) {
        lane_value to = load_values(found.keys, sizeof(aki_lane_key));
        value =
            slerp_values(from, to, found.fraction, dot4(from.of, to.of) - 1.0F, group->slerp_terms);
    } else {
        lane_splines splines = load_splines(group, &found);
        lane cosine_less_one = (dot4(from.of, splines.to.of) - 1.0F) * (1.0F - splines.is_cubic);
        value = slerp_values(from, splines.to, found.fraction, cosine_less_one, group->slerp_terms);
        value = normalize_spline(add_values(value, splines.bulge), from, moving);
    }
    for (int i = 0; i < 4; i++) {
        lane_store((float *)&out->of[i], value.of[i]);
    }
}
