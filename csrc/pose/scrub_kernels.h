// What `mix` makes of one term of weight 1, in the groups that move. Only kernels.h includes this.
#pragma once

static ALWAYS_INLINE void move_group(const aki_cursor *cursor, const aki_group groups[],
                                     group_place place, const aki_local_pose *rest,
                                     aki_local_pose *out) {
    const aki_group *group = &groups[place.property];
    if (bits_at(group->moving, place.at) == 0) {
        return;
    }
    row_lanes rows = rows_of(cursor, group, place.at);
    lane_value value;
    if (place.property == AKI_ROTATION) {
        value = slerp_rows(cursor, rows);
        scale(value.of, near_inverse_length(dot4(value.of, value.of)));
        value = add_values(value, (lane_value){0}); // as in a mix, a zero loses its sign
    } else {
        value = add_values(load_components(values_at(rest, place), AKI_BLOCK, 3),
                           lerp_rows(rows, 3, lane_splat(cursor->series[0][1])));
    }
    for (size_t i = 0; i < aki_property_width(place.property); i++) {
        float *moved = values_at(out, place) + i * AKI_BLOCK;
        lane_store(moved, lane_where(rows.moving, value.of[i], lane_load(moved)));
    }
}

static void move_pose(const aki_cursor *cursor, aki_local_pose *pose) {
    const ak_binding *binding = cursor->binding;
    const aki_local_pose *rest = binding->skeleton->rest_pose;
    for (size_t block = 0; block < binding->skeleton->block_count; block++, rest++, pose++) {
        const aki_group *groups = binding->groups[block];
        EACH_SLICE_OF (where, block) {
            move_group(cursor, groups, place_of(where, AKI_ROTATION), rest, pose);
            move_group(cursor, groups, place_of(where, AKI_TRANSLATION), rest, pose);
            move_group(cursor, groups, place_of(where, AKI_SCALE), rest, pose);
        }
    }
}
