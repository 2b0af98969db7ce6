// The kernels that find a group's value at a cursor. Only kernels.h includes this, and mixing needs
// only sample_vector and sample_rotation.
#pragma once

#include "pose/compressed_kernels.h"
#include "pose/lane_key_kernels.h"
#include "pose/rows.h"

static inline lane lerp(const float *from, const float *to, lane t) {
    lane start = lane_load(from);
    return start + (lane_load(to) - start) * t;
}

static inline void slerp(const aki_cursor *cursor, size_t place, lane moves, lane rotation[4]) {
    const float *from = cursor->from + place;
    const float *to = cursor->to + place;
    lane cosine_less_one = lane_load(from + 4 * AKI_BLOCK) * moves;
    lane from_weight = lane_splat(cursor->series[cursor->terms][0]);
    lane to_weight = lane_splat(cursor->series[cursor->terms][1]);
    for (uint32_t n = cursor->terms; n-- > 0;) {
        from_weight = from_weight * cosine_less_one + cursor->series[n][0];
        to_weight = to_weight * cosine_less_one + cursor->series[n][1];
    }
    from_weight = from_weight * moves;
    to_weight = to_weight * moves;
    for (int i = 0; i < 4; i++) {
        rotation[i] = lane_load(from + i * AKI_BLOCK) * from_weight +
                      lane_load(to + i * AKI_BLOCK) * to_weight;
    }
    if (cursor->nlerp) {
        scale(rotation, 1.0F / length(rotation));
    }
}

// The fraction of each lane of a group in eased rows.
static inline lane ease_row(const aki_cursor *cursor, const aki_group *group, uint32_t at) {
    float fraction = cursor->series[0][1];
    const aki_piece_range *ranges = &cursor->easings[group->eased][at];
    const void *pieces[LANES];
#pragma GCC unroll 8
    for (int i = 0; i < LANES; i++) {
        pieces[i] = aki_piece_at(cursor->binding->pieces, &ranges[i],
                                 (int32_t)(fraction * AKI_FRACTION_SCALE));
    }
    return follow_pieces(pieces, lane_splat(fraction));
}

static ALWAYS_INLINE void slerp_eased(const aki_cursor *cursor, size_t place, lane fraction,
                                      lane moves, lane rotation[4]) {
    lane_value from;
    lane_value to;
    load_rotation(cursor->from + place, from.of);
    load_rotation(cursor->to + place, to.of);
    scale(from.of, moves);
    scale(to.of, moves);
    lane cosine_less_one = lane_load(cursor->from + place + 4 * AKI_BLOCK) * moves;
    lane_value value = slerp_values(from, to, fraction, cosine_less_one, cursor->terms);
    lane factor = lane_splat(1);
    if (cursor->nlerp) {
        factor = 1.0F / length(value.of);
    }
    for (int i = 0; i < 4; i++) {
        rotation[i] = value.of[i] * factor;
    }
}

// One component, at that place in the rows.
static inline lane follow_spline(const aki_cursor *cursor, size_t place) {
    size_t row_floats = cursor->binding->timeline.row_floats;
    const float *from = cursor->from + place;
    return lerp(from, cursor->to + place, lane_splat(cursor->series[0][1])) +
           (lane_load(from + row_floats) * cursor->slopes[0] +
            lane_load(from + 2 * row_floats) * cursor->slopes[1]);
}

// The difference from the rest pose, which is zero in lanes without a channel or with a loose one.
// The group must not be empty.
static ALWAYS_INLINE void sample_vector(const aki_cursor *cursor, const aki_group *group,
                                        uint32_t at, lane offset[3]) {
    const aki_still_lanes *still = group->still;
    size_t place = (size_t)group->place + at;
    if (group->kind == AKI_GROUP_ROWS || group->kind == AKI_GROUP_EASED_ROWS) {
        lane fraction = lane_splat(cursor->series[0][1]);
        if (group->kind == AKI_GROUP_EASED_ROWS) {
            fraction = ease_row(cursor, group, at);
        }
        for (size_t i = 0; i < 3; i++, place += AKI_BLOCK) {
            offset[i] = lerp(cursor->from + place, cursor->to + place, fraction);
        }
    } else if (group->kind == AKI_GROUP_SPLINE_ROWS) {
        for (size_t i = 0; i < 3; i++, place += AKI_BLOCK) {
            offset[i] = follow_spline(cursor, place);
        }
    } else if (group->kind == AKI_GROUP_LANE_KEYS) {
        lane_value value;
        sample_lane_vectors(&cursor->binding->lane_keys[group->place], cursor->time, at, &value);
        for (int i = 0; i < 3; i++) {
            offset[i] = value.of[i];
        }
    } else if (group->kind == AKI_GROUP_COMPRESSED) {
        const float *sampled = sample_compressed(cursor, group) + at;
        for (size_t i = 0; i < 3; i++) {
            offset[i] = lane_load(sampled + i * AKI_BLOCK);
        }
        return;
    } else {
        for (int i = 0; i < 3; i++) {
            offset[i] = lane_load(&still->values[i][at]);
        }
        return;
    }
    for (int i = 0; i < 3; i++) {
        offset[i] = offset[i] * lane_load(&still->moves[at]) + lane_load(&still->values[i][at]);
    }
}

// Likewise, a quaternion that is within 1e-5 of unit length, or else zero.
static ALWAYS_INLINE void sample_rotation(const aki_cursor *cursor, const aki_group *group,
                                          uint32_t at, lane rotation[4]) {
    const aki_still_lanes *still = group->still;
    size_t place = (size_t)group->place + at;
    lane moves = lane_load(&still->moves[at]);
    if (group->kind == AKI_GROUP_ROWS) {
        slerp(cursor, place, moves, rotation);
    } else if (group->kind == AKI_GROUP_EASED_ROWS) {
        slerp_eased(cursor, place, ease_row(cursor, group, at), moves, rotation);
    } else if (group->kind == AKI_GROUP_SPLINE_ROWS) {
        lane from[4];
        for (size_t i = 0; i < 4; i++, place += AKI_BLOCK) {
            from[i] = lane_load(cursor->from + place);
            rotation[i] = follow_spline(cursor, place) * moves;
        }
        normalize_spline(rotation, from, moves);
    } else if (group->kind == AKI_GROUP_LANE_KEYS) {
        lane_value value;
        sample_lane_rotations(&cursor->binding->lane_keys[group->place], cursor->time,
                              cursor->nlerp, at, moves, &value);
        for (int i = 0; i < 4; i++) {
            rotation[i] = value.of[i];
        }
    } else if (group->kind == AKI_GROUP_COMPRESSED) {
        load_rotation(sample_compressed(cursor, group) + at, rotation);
        return;
    } else {
        load_rotation(&still->values[0][at], rotation);
        return;
    }
    for (int i = 0; i < 4; i++) {
        rotation[i] = rotation[i] + lane_load(&still->values[i][at]);
    }
}
