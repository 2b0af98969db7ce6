// The kernel that samples between two compressed rows. Only sampling_kernels.h includes this.
//
// Fields are unpacked one float at a time, and a load of whole lanes must wait until those stores
// are through. So a whole section is unpacked, and then sampled.
#pragma once

#include "pose/compressed_lanes.h"
#include "pose/lane_value.h"

// How far above its least value each component of a block is, in the rows on either side.
typedef struct unpacked_rows {
    _Alignas(64) aki_local_pose from;
    aki_local_pose to;
} unpacked_rows;

// A field in two rows is worked on at once. The narrowest registers hold four.
typedef int32_t word_pair __attribute__((vector_size(16)));
typedef float float_pair __attribute__((vector_size(16)));

static ALWAYS_INLINE void clear_group(const aki_group *groups, aki_property property,
                                      unpacked_rows *rows) {
    if (groups[property].moving != 0) {
        size_t first = aki_first_component(property);
        for (size_t i = 0; i < (size_t)aki_property_width(property) * AKI_BLOCK; i += LANES) {
            lane_store(floats_at(&rows->from, first, i), lane_splat(0));
            lane_store(floats_at(&rows->to, first, i), lane_splat(0));
        }
    }
}

static inline void unpack_fields(const aki_cursor *cursor, uint32_t block, unpacked_rows *rows) {
    const aki_compressed_keys *keys = cursor->binding->clip->compressed;
    const aki_compressed_lanes *lanes = cursor->binding->compressed;
    const uint8_t *from = keys->parts.rows + (size_t)cursor->from_row * keys->row_bytes;
    const uint8_t *to = keys->parts.rows + (size_t)cursor->to_row * keys->row_bytes;
    const aki_lane_field *end = lanes->fields + lanes->starts[block + 1];
#pragma GCC unroll 4
    for (const aki_lane_field *field = lanes->fields + lanes->starts[block]; field < end; field++) {
        word_pair words = {(int32_t)aki_read_word(from + field->byte),
                           (int32_t)aki_read_word(to + field->byte)};
        words &= (int32_t)aki_field_masks[field->mask];
        float_pair above_least = __builtin_convertvector(words, float_pair) * field->step;
        size_t place = field->place;
        ((float *)&rows->from)[place] = above_least[0];
        ((float *)&rows->to)[place] = above_least[1];
    }
}

static NEVER_INLINE void apply_rest_to_lanes(const aki_term *term, group_place place,
                                             aki_local_pose *row) {
    AKI_EACH_BIT (i, bits_at(group_of(term, place)->moving, place.at)) {
        float value[4] = {0};
        aki_read_slot(row, place.at + i, place.property, value);
        aki_apply_rest(term->cursor.binding->skeleton, place.block * AKI_BLOCK + place.at + i,
                       place.property, value);
        aki_write_slot(row, place.at + i, place.property, value);
    }
}

static ALWAYS_INLINE void load_row(const aki_term *term, group_place place, aki_local_pose *row,
                                   lane value[4]) {
    size_t width = aki_property_width(place.property);
    float *floats = values_at(row, place);
    for (size_t i = 0; i < width; i++) {
        value[i] = lane_load(&group_of(term, place)->still[i][place.at]) +
                   lane_load(floats + i * AKI_BLOCK);
    }
    if (__builtin_expect(term->cursor.binding->clip->from_rest, false)) {
        for (size_t i = 0; i < width; i++) {
            lane_store(floats + i * AKI_BLOCK, value[i]);
        }
        apply_rest_to_lanes(term, place, row);
        for (size_t i = 0; i < width; i++) {
            value[i] = lane_load(floats + i * AKI_BLOCK);
        }
    }
}

static ALWAYS_INLINE void lerp_unpacked(aki_term *term, group_place place, lane_mask moving,
                                        const lane from[4], const lane to[4]) {
    const float *rest = values_at(&term->cursor.binding->skeleton->rest_pose[place.block], place);
    lane fraction = lane_splat(term->cursor.series[0][1]);
    for (size_t i = 0; i < 3; i++) {
        lane start = from[i] - lane_only(moving, lane_load(rest + i * AKI_BLOCK));
        lane_store(sampled_at(term, place) + i * AKI_BLOCK, start + (to[i] - from[i]) * fraction);
    }
}

// Rounding leaves a quaternion so near unit length, unless the error is large, that a parabola does
// for the square root.
static inline lane inverse_rounded_length(const lane rotation[4], bool is_near_unit) {
    lane excess = dot4(rotation, rotation) - 1.0F;
    return is_near_unit ? 1.0F + excess * (excess * 0.375F - 0.5F) : 1.0F / length(rotation);
}

static ALWAYS_INLINE void slerp_unpacked(aki_term *term, group_place place, lane_mask moving,
                                         const lane from[4], const lane to[4]) {
    bool is_near_unit = term->cursor.binding->compressed->is_near_unit;
    bool nlerp = term->cursor.binding->clip->nlerp;
    lane from_scale = inverse_rounded_length(from, is_near_unit);
    lane dot = dot4(from, to);
    lane to_scale = negate_where_negative(inverse_rounded_length(to, is_near_unit), dot);
    slerp_weights weights =
        weigh_slerp(&term->cursor, (dot * from_scale * to_scale - 1.0F) * (nlerp ? 0.0F : 1.0F));
    for (size_t i = 0; i < 4; i++) {
        lane value = from[i] * (weights.from * from_scale) + to[i] * (weights.to * to_scale);
        lane_store(sampled_at(term, place) + i * AKI_BLOCK, lane_where(moving, value, from[i]));
    }
}

static ALWAYS_INLINE void sample_unpacked(aki_term *term, group_place place, unpacked_rows *rows) {
    const aki_group *group = group_of(term, place);
    if (bits_at(group->moving, place.at) == 0) {
        copy_still_lanes(term, place);
        return;
    }
    lane_mask moving = lane_mask_of(group->moving >> place.at);
    lane from[4];
    lane to[4];
    load_row(term, place, &rows->from, from);
    load_row(term, place, &rows->to, to);
    if (place.property == AKI_ROTATION) {
        slerp_unpacked(term, place, moving, from, to);
    } else {
        lerp_unpacked(term, place, moving, from, to);
    }
}

static NEVER_INLINE void sample_compressed(aki_term *term, section part) {
    unpacked_rows rows[AKI_SECTION_BLOCKS];
    for (size_t block = part.first; block < part.end; block++) {
        if ((aki_lane_bits)(part.wanted >> (block - part.first) * AKI_BLOCK) == 0) {
            continue;
        }
        unpacked_rows *unpacked = &rows[block % AKI_SECTION_BLOCKS];
        clear_group(term->groups[block], AKI_TRANSLATION, unpacked);
        clear_group(term->groups[block], AKI_ROTATION, unpacked);
        clear_group(term->groups[block], AKI_SCALE, unpacked);
        unpack_fields(&term->cursor, block, unpacked);
    }
    EACH_WANTED_SLICE (where, part) {
        unpacked_rows *unpacked = &rows[where.block % AKI_SECTION_BLOCKS];
        sample_unpacked(term, place_of(where, AKI_ROTATION), unpacked);
        sample_unpacked(term, place_of(where, AKI_TRANSLATION), unpacked);
        sample_unpacked(term, place_of(where, AKI_SCALE), unpacked);
    }
}
