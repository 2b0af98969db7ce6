// The kernel that samples between two compressed rows. Only sampling_kernels.h includes this.
//
// Fields are unpacked one float at a time, and a load of whole lanes must wait until those stores
// are through. So a whole section is unpacked, and then sampled, when its first group is asked for.
#pragma once

#include "pose/compressed_lanes.h"
#include "pose/lane_value.h"
#include "pose/rows.h"

// How far above its least value each component of a section is, in the rows on either side.
typedef struct unpacked_rows {
    aki_local_pose from[AKI_SECTION_BLOCKS];
    aki_local_pose to[AKI_SECTION_BLOCKS];
} unpacked_rows;

// A field in two rows is worked on at once. The narrowest registers hold four.
typedef int32_t word_pair __attribute__((vector_size(16)));
typedef float float_pair __attribute__((vector_size(16)));

static ALWAYS_INLINE void clear_group(const aki_group *groups, aki_property property,
                                      unpacked_rows *rows) {
    const aki_group *group = &groups[property];
    if (group->kind == AKI_GROUP_COMPRESSED) {
        size_t first = group->place % AKI_SECTION_PLACES;
        for (size_t i = 0; i < (size_t)aki_property_width(property) * AKI_BLOCK; i += LANES) {
            lane_store((float *)rows->from + first + i, lane_splat(0));
            lane_store((float *)rows->to + first + i, lane_splat(0));
        }
    }
}

static inline void unpack_fields(const aki_cursor *cursor, uint32_t section, unpacked_rows *rows) {
    const aki_compressed_keys *keys = cursor->binding->clip->compressed;
    const aki_compressed_lanes *lanes = cursor->binding->compressed;
    const uint8_t *from = keys->parts.rows + (size_t)cursor->from_row * keys->row_bytes;
    const uint8_t *to = keys->parts.rows + (size_t)cursor->to_row * keys->row_bytes;
    const aki_lane_field *end = lanes->fields + lanes->starts[section + 1];
#pragma GCC unroll 4
    for (const aki_lane_field *field = lanes->fields + lanes->starts[section]; field < end;
         field++) {
        word_pair words = {(int32_t)aki_read_word(from + field->byte),
                           (int32_t)aki_read_word(to + field->byte)};
        words &= (int32_t)aki_field_masks[field->mask];
        float_pair above_least = __builtin_convertvector(words, float_pair) * field->step;
        size_t place = field->place;
        ((float *)rows->from)[place] = above_least[0];
        ((float *)rows->to)[place] = above_least[1];
    }
}

// Some lanes of a compressed group.
typedef struct packed_lanes {
    const ak_binding *binding;
    const aki_still_lanes *still;
    uint32_t block;
    uint32_t at;
    aki_property property;
    size_t place; // among the floats of its section
} packed_lanes;

static NEVER_INLINE void apply_rest_to_lanes(const ak_skeleton *skeleton, uint32_t first_slot,
                                             aki_property property, const float *moves,
                                             float *values) {
    uint32_t width = aki_property_width(property);
    for (uint32_t index = 0; index < LANES; index++) {
        if (moves[index] != 0) {
            float value[4] = {0};
            for (uint32_t i = 0; i < width; i++) {
                value[i] = values[i * AKI_BLOCK + index];
            }
            aki_apply_rest(skeleton, first_slot + index, property, value);
            for (uint32_t i = 0; i < width; i++) {
                values[i * AKI_BLOCK + index] = value[i];
            }
        }
    }
}

static ALWAYS_INLINE void load_row(packed_lanes group, aki_local_pose *row, lane value[4]) {
    size_t width = aki_property_width(group.property);
    float *floats = (float *)row + group.place;
    for (size_t i = 0; i < width; i++) {
        value[i] = lane_load(&group.still->values[i][group.at]) + lane_load(floats + i * AKI_BLOCK);
    }
    if (__builtin_expect(group.binding->clip->from_rest, false)) {
        for (size_t i = 0; i < width; i++) {
            lane_store(floats + i * AKI_BLOCK, value[i]);
        }
        apply_rest_to_lanes(group.binding->skeleton, group.block * AKI_BLOCK + group.at,
                            group.property, &group.still->moves[group.at], floats);
        for (size_t i = 0; i < width; i++) {
            value[i] = lane_load(floats + i * AKI_BLOCK);
        }
    }
}

static ALWAYS_INLINE void lerp_unpacked(const aki_cursor *cursor, packed_lanes group,
                                        const lane from[4], const lane to[4], float *out) {
    const float *rest = floats_at(&group.binding->skeleton->rest_pose[group.block],
                                  aki_first_component(group.property), group.at);
    lane moves = lane_load(&group.still->moves[group.at]);
    lane fraction = lane_splat(cursor->series[0][1]);
    for (size_t i = 0; i < 3; i++) {
        lane start = from[i] - lane_load(rest + i * AKI_BLOCK) * moves;
        lane_store(out + i * AKI_BLOCK, start + (to[i] - from[i]) * fraction);
    }
}

// Rounding leaves a quaternion so near unit length, unless the error is large, that a parabola does
// for the square root.
static inline lane inverse_rounded_length(const lane rotation[4], bool is_near_unit) {
    lane excess = dot4(rotation, rotation) - 1.0F;
    return is_near_unit ? 1.0F + excess * (excess * 0.375F - 0.5F) : 1.0F / length(rotation);
}

static ALWAYS_INLINE void slerp_unpacked(const aki_cursor *cursor, packed_lanes group,
                                         const lane from[4], const lane to[4], float *out) {
    bool is_near_unit = group.binding->compressed->is_near_unit;
    lane from_scale = inverse_rounded_length(from, is_near_unit);
    lane dot = dot4(from, to);
    lane to_scale = negate_where_negative(inverse_rounded_length(to, is_near_unit), dot);
    lane cosine_less_one = dot * from_scale * to_scale - 1.0F;
    lane from_weight = lane_splat(cursor->series[cursor->terms][0]);
    lane to_weight = lane_splat(cursor->series[cursor->terms][1]);
    for (uint32_t n = cursor->terms; n-- > 0;) {
        from_weight = from_weight * cosine_less_one + cursor->series[n][0];
        to_weight = to_weight * cosine_less_one + cursor->series[n][1];
    }
    lane rotation[4];
    for (int i = 0; i < 4; i++) {
        rotation[i] = from[i] * (from_weight * from_scale) + to[i] * (to_weight * to_scale);
    }
    if (cursor->nlerp) {
        scale(rotation, 1.0F / length(rotation));
    }
    lane moving = -lane_load(&group.still->moves[group.at]);
    for (size_t i = 0; i < 4; i++) {
        lane_store(out + i * AKI_BLOCK, lane_where_negative(moving, rotation[i], from[i]));
    }
}

static ALWAYS_INLINE void sample_unpacked(aki_cursor *cursor, uint32_t block, aki_property property,
                                          unpacked_rows *rows) {
    const aki_group *group = &cursor->binding->groups[block][property];
    if (group->kind != AKI_GROUP_COMPRESSED) {
        return;
    }
    EACH_LANE (at) {
        size_t place = group->place % AKI_SECTION_PLACES + at;
        packed_lanes lanes = {cursor->binding, group->still, block, at, property, place};
        lane from[4];
        lane to[4];
        load_row(lanes, rows->from, from);
        load_row(lanes, rows->to, to);
        if (property == AKI_ROTATION) {
            slerp_unpacked(cursor, lanes, from, to, (float *)cursor->sampled + place);
        } else {
            lerp_unpacked(cursor, lanes, from, to, (float *)cursor->sampled + place);
        }
    }
}

static NEVER_INLINE void sample_section(aki_cursor *cursor, uint32_t section) {
    const ak_binding *binding = cursor->binding;
    uint32_t first = section * AKI_SECTION_BLOCKS;
    uint32_t end = first + AKI_SECTION_BLOCKS;
    end = end < binding->skeleton->block_count ? end : binding->skeleton->block_count;
    unpacked_rows rows __attribute__((aligned(sizeof(lane))));
    for (uint32_t block = first; block < end; block++) {
        clear_group(binding->groups[block], AKI_TRANSLATION, &rows);
        clear_group(binding->groups[block], AKI_ROTATION, &rows);
        clear_group(binding->groups[block], AKI_SCALE, &rows);
    }
    unpack_fields(cursor, section, &rows);
    for (uint32_t block = first; block < end; block++) {
        sample_unpacked(cursor, block, AKI_ROTATION, &rows);
        sample_unpacked(cursor, block, AKI_TRANSLATION, &rows);
        sample_unpacked(cursor, block, AKI_SCALE, &rows);
    }
    cursor->section = section;
}

// The group's first component, with the others a block's width apart.
static ALWAYS_INLINE const float *sample_compressed(const aki_cursor *cursor,
                                                    const aki_group *group) {
    if (cursor->section != group->place / AKI_SECTION_PLACES) {
        // This fills the cursor's cache, and leaves its time as it is.
        sample_section((aki_cursor *)cursor, group->place / AKI_SECTION_PLACES);
    }
    return (const float *)cursor->sampled + group->place % AKI_SECTION_PLACES;
}
