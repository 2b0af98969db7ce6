// The kernel that finds a term's values at its cursor. Only kernels.h includes this.
#pragma once

#include "pose/compressed_kernels.h"
#include "pose/lane_key_kernels.h"

// Some lanes of a group, in the rows on either side of a cursor. Those that do not move hold other
// groups' numbers.
typedef struct row_lanes {
    const float *from;
    const float *to;
    size_t stride;
    lane_mask moving;
} row_lanes;

static ALWAYS_INLINE row_lanes rows_of(const aki_cursor *cursor, const aki_group *group,
                                       uint32_t at) {
    size_t first = (size_t)group->place + at;
    return (row_lanes){cursor->from + first, cursor->to + first, group->stride,
                       lane_mask_of(group->moving >> at)};
}

static ALWAYS_INLINE lane_value load_components(const float *first, size_t stride, uint32_t width) {
    return (lane_value){{lane_load(first), lane_load(first + stride), lane_load(first + 2 * stride),
                         lane_load(width == 4 ? first + 3 * stride : first)}};
}

static ALWAYS_INLINE lane_value lerp_rows(row_lanes rows, uint32_t width, lane t) {
    return lerp_values(load_components(rows.from, rows.stride, width),
                       load_components(rows.to, rows.stride, width), t);
}

static ALWAYS_INLINE lane load_cosine_less_one(row_lanes rows) {
    return lane_only(rows.moving, lane_load(rows.from + 4 * rows.stride));
}

static ALWAYS_INLINE lane_value slerp_rows(const aki_cursor *cursor, row_lanes rows) {
    slerp_weights weights = weigh_slerp(cursor, load_cosine_less_one(rows));
    lane_value value;
    for (size_t i = 0; i < 4; i++) {
        value.of[i] = lane_load(rows.from + i * rows.stride) * weights.from +
                      lane_load(rows.to + i * rows.stride) * weights.to;
    }
    return value;
}

// The fraction of each lane of a group in eased rows.
static inline lane ease_row(const aki_cursor *cursor, const aki_group *group, uint32_t at) {
    float fraction = cursor->series[0][1];
    const aki_timeline *timeline = &cursor->binding->timeline;
    // On a key, nothing is eased: the last row's easings are all the straight line.
    size_t row = cursor->from_row != cursor->to_row ? cursor->from_row : timeline->keys.count - 1;
    const aki_piece_range *ranges =
        &timeline->easings[row * timeline->eased_count + group->eased][at];
    const aki_easing_piece *table = cursor->binding->pieces;
    int32_t fixed = (int32_t)(fraction * AKI_FRACTION_SCALE);
    uint32_t moving = bits_at(group->moving, at);
    if ((moving & (moving - 1)) == 0) { // as when only the hips have a translation
        const float *piece =
            (const float *)aki_piece_at(table, &ranges[__builtin_ctz(moving)], fixed);
        return follow_piece(splat_value(piece), splat_value(piece + 4), lane_splat(fraction));
    }
    const void *pieces[LANES];
#pragma GCC unroll 16
    for (int i = 0; i < LANES; i++) {
        pieces[i] = aki_piece_at(table, &ranges[i], fixed);
    }
    return follow_pieces(pieces, lane_splat(fraction));
}

static ALWAYS_INLINE lane_value follow_spline(const aki_cursor *cursor, row_lanes rows,
                                              uint32_t width) {
    size_t row_floats = cursor->binding->timeline.row_floats;
    lane_value value = lerp_rows(rows, width, lane_splat(cursor->series[0][1]));
    lane_value leaving = load_components(rows.from + row_floats, rows.stride, width);
    lane_value arriving = load_components(rows.from + 2 * row_floats, rows.stride, width);
    for (size_t i = 0; i < 4; i++) {
        value.of[i] =
            value.of[i] + (leaving.of[i] * cursor->slopes[0] + arriving.of[i] * cursor->slopes[1]);
    }
    return value;
}

static ALWAYS_INLINE lane_value sample_vectors(const aki_cursor *cursor, const aki_group *group,
                                               aki_group_kind kind, uint32_t at) {
    if (kind == AKI_GROUP_LANE_KEYS) {
        lane_value found;
        sample_lane_vectors(&cursor->binding->lane_keys[group->place], cursor->time, at, &found);
        return load_components((const float *)&found, LANES, 3);
    }
    row_lanes rows = rows_of(cursor, group, at);
    if (kind == AKI_GROUP_SPLINE_ROWS) {
        return follow_spline(cursor, rows, 3);
    }
    if (kind == AKI_GROUP_EASED_ROWS) {
        return lerp_rows(rows, 3, ease_row(cursor, group, at));
    }
    return lerp_rows(rows, 3, lane_splat(cursor->series[0][1]));
}

// They are within 1e-5 of unit length, unless they are lerped.
static ALWAYS_INLINE lane_value sample_rotations(const aki_cursor *cursor, const aki_group *group,
                                                 aki_group_kind kind, uint32_t at) {
    const ak_binding *binding = cursor->binding;
    if (kind == AKI_GROUP_LANE_KEYS) {
        lane_value found;
        sample_lane_rotations(&binding->lane_keys[group->place], cursor->time, at, &found);
        return load_components((const float *)&found, LANES, 4);
    }
    row_lanes rows = rows_of(cursor, group, at);
    lane_value from = load_components(rows.from, rows.stride, 4);
    if (kind == AKI_GROUP_SPLINE_ROWS) {
        return normalize_spline(follow_spline(cursor, rows, 4), from, rows.moving);
    }
    if (kind == AKI_GROUP_EASED_ROWS) {
        return slerp_values(from, load_components(rows.to, rows.stride, 4),
                            ease_row(cursor, group, at), load_cosine_less_one(rows),
                            binding->timeline.slerp_terms);
    }
    return slerp_rows(cursor, rows);
}

// A linear binding's kind of group is known.
static ALWAYS_INLINE void sample_group(aki_term *term, group_place place, bool is_linear) {
    const aki_group *group = group_of(term, place);
    if (bits_at(group->moving, place.at) == 0) {
        copy_still_lanes(term, place);
        return;
    }
    aki_group_kind kind = is_linear ? AKI_GROUP_ROWS : group->kind;
    lane_value value = place.property == AKI_ROTATION
                           ? sample_rotations(&term->cursor, group, kind, place.at)
                           : sample_vectors(&term->cursor, group, kind, place.at);
    lane_mask moving = lane_mask_of(group->moving >> place.at);
    const float *still = &group->still[0][place.at];
    for (size_t i = 0; i < aki_property_width(place.property); i++) {
        lane_store(sampled_at(term, place) + i * AKI_BLOCK,
                   lane_where(moving, value.of[i], lane_load(still + i * AKI_BLOCK)));
    }
}

static ALWAYS_INLINE void sample_slices(aki_term *term, section part, bool is_linear) {
    EACH_WANTED_SLICE (where, part) {
        sample_group(term, place_of(where, AKI_ROTATION), is_linear);
        sample_group(term, place_of(where, AKI_TRANSLATION), is_linear);
        sample_group(term, place_of(where, AKI_SCALE), is_linear);
    }
}

// Apart from the others, the usual kind of clip has the registers to itself.
static NEVER_INLINE void sample_linear(aki_term *term, section part) {
    sample_slices(term, part, true);
}

static NEVER_INLINE void sample_any(aki_term *term, section part) {
    sample_slices(term, part, false);
}

// What turns a lerp into an nlerp.
static NEVER_INLINE void normalize_rotations(aki_term *term, section part) {
    EACH_WANTED_SLICE (where, part) {
        group_place place = place_of(where, AKI_ROTATION);
        lane_mask moving = lane_mask_of(group_of(term, place)->moving >> place.at);
        lane rotation[4];
        load_rotation(sampled_at(term, place), rotation);
        scale(rotation, lane_where(moving, 1.0F / length(rotation), lane_splat(1)));
        store_rotation(sampled_at(term, place), rotation);
    }
}

static inline void sample(aki_term *term, section part) {
    const ak_binding *binding = term->cursor.binding;
    if (binding->is_linear) {
        sample_linear(term, part);
    } else if (binding->compressed != NULL) {
        sample_compressed(term, part);
    } else {
        sample_any(term, part);
    }
    if (binding->clip->nlerp) {
        normalize_rotations(term, part);
    }
    if (term->next_loose < binding->loose_count) {
        aki_sample_loose(term, part.end);
    }
}
