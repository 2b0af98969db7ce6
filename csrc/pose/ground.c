#include "pose/ground.h"

#include "pose/ground_joints.h"

#include <string.h>

// Places ------------------------------------------------------------------------------------------

#define SAME_PLACE ((aki_joint_place){AKI_SAME_FRAME, {1, 1, 1}})

// The same turn as it looks from outside a mirror.
static aki_quat turn_through(aki_vec mirror, aki_quat turn) {
    return (aki_quat){aki_times(aki_scaled(turn.v, mirror), mirror.x * mirror.y * mirror.z),
                      turn.w};
}

// It may use `sampled`, and return that.
static inline const float *local_value(const aki_ground *ground, int32_t slot,
                                       aki_property property, ak_time time, float sampled[4]) {
    const aki_ground_joint *joint = &ground->joints[slot];
    if (!joint->varies[property]) {
        return joint->first[property];
    }
    aki_loose_channel channel = {joint->keys[property], (uint32_t)slot, property};
    aki_sample_joint(ground->clip, ground->skeleton, channel, time, sampled);
    return sampled;
}

static aki_vec local_vector(const aki_ground *ground, int32_t slot, aki_property property,
                            ak_time time) {
    float sampled[4] = {0};
    return aki_vec_from_floats(local_value(ground, slot, property, time, sampled));
}

static aki_quat local_rotation(const aki_ground *ground, int32_t slot, ak_time time) {
    float sampled[4] = {0};
    return aki_quat_from_floats(local_value(ground, slot, AKI_ROTATION, time, sampled));
}

static aki_joint_place local_place(const aki_ground *ground, int32_t slot, ak_time time) {
    aki_vec scale = local_vector(ground, slot, AKI_SCALE, time);
    return (aki_joint_place){aki_frame_of(local_vector(ground, slot, AKI_TRANSLATION, time),
                                          aki_normalized(local_rotation(ground, slot, time)),
                                          scale),
                             {scale.x < 0 ? -1 : 1, scale.y < 0 ? -1 : 1, scale.z < 0 ? -1 : 1}};
}

static aki_quat rotation_out(const aki_joint_place *outer, aki_quat inner) {
    return aki_compose(outer->frame.rotation, turn_through(outer->mirror, inner));
}

static aki_joint_place place_out(const aki_joint_place *outer, const aki_joint_place *inner) {
    aki_joint_place place = {aki_frame_out(&outer->frame, &inner->frame),
                             aki_scaled(outer->mirror, inner->mirror)};
    place.frame.rotation = rotation_out(outer, inner->frame.rotation);
    return place;
}

aki_joint_place aki_place_in_clip(const aki_ground *ground, int32_t slot, ak_time time) {
    if (slot < 0 || slot == ground->fixed_slot) {
        return slot < 0 ? SAME_PLACE : ground->fixed.place;
    }
    aki_joint_place found = local_place(ground, slot, time);
    while ((slot = aki_parent_slot(ground, slot)) >= 0 && slot != ground->fixed_slot) {
        aki_joint_place above = local_place(ground, slot, time);
        found = place_out(&above, &found);
    }
    return slot >= 0 ? place_out(&ground->fixed.place, &found) : found;
}

aki_ground_parent aki_parent_in_clip(const aki_ground *ground, int32_t slot, ak_time time) {
    aki_ground_parent parent = {.place = aki_place_in_clip(ground, slot, time)};
    // Under a scale of zero this leaves zeros, so that nothing moves.
    (void)aki_frame_invert(&parent.place.frame, &parent.inverse);
    return parent;
}

// Strides -----------------------------------------------------------------------------------------

// A carrier in the model.
typedef struct carrier_place {
    aki_vec position;
    aki_quat turn; // from the first frame; only its twist about Y counts
} carrier_place;

static carrier_place sample_carrier(const aki_ground *ground, const aki_carrier *held,
                                    ak_time time) {
    const aki_joint_place *parent = &ground->fixed.place;
    aki_joint_place moving;
    if (aki_parent_slot(ground, held->slot) != ground->fixed_slot) {
        moving = aki_place_in_clip(ground, aki_parent_slot(ground, held->slot), time);
        parent = &moving;
    }
    carrier_place place = {
        aki_point_out(&parent->frame, local_vector(ground, held->slot, AKI_TRANSLATION, time)),
        AKI_NO_ROTATION};
    if (ground->joints[held->slot].holds[AKI_ROTATION]) {
        place.turn = aki_compose(rotation_out(parent, local_rotation(ground, held->slot, time)),
                                 aki_inverse(held->start_rotation));
    }
    return place;
}

// `above` has been taken out of its parent, and a channel that does not move goes along with that.
static aki_stride stride_of(const aki_ground *ground, aki_carrier_index carrier, aki_stride above,
                            ak_time time) {
    const aki_carrier *held = &ground->carriers[carrier];
    if (held->slot < 0) {
        return above;
    }
    const bool *holds = ground->joints[held->slot].holds;
    carrier_place now = sample_carrier(ground, held, time);
    aki_yaw turn = holds[AKI_ROTATION] ? aki_heading(held->tumbles, time, now.turn) : above.turn;
    aki_vec at = now.position;
    if (!holds[AKI_TRANSLATION]) {
        aki_vec in_pose = aki_stride_point(aki_stride_back(above), at);
        return (aki_stride){turn, aki_sub(at, aki_yawed(turn, in_pose))};
    }
    aki_vec reached = {ground->axes & AK_AXIS_X ? at.x : held->start.x,
                       ground->axes & AK_AXIS_Y ? at.y : held->start.y,
                       ground->axes & AK_AXIS_Z ? at.z : held->start.z};
    return (aki_stride){turn, aki_sub(reached, aki_yawed(turn, held->start))};
}

aki_stride aki_work_out_stride(const aki_ground *ground, ak_time time) {
    aki_stride upper = stride_of(ground, AKI_UPPER_CARRIER, AKI_NO_STRIDE, time);
    return stride_of(ground, AKI_LOWER_CARRIER, upper, time);
}

aki_stride aki_stride_at(const aki_ground *ground, ak_time time) {
    double n[AKI_STRIDE_NUMBERS];
    return aki_read_cubics(ground->strides, time, AKI_STRIDE_NUMBERS, n)
               ? (aki_stride){{n[0], n[1]}, {n[2], n[3], n[4]}}
               : aki_work_out_stride(ground, time);
}

aki_stride aki_lap_stride(const aki_ground *ground) {
    return ground->lap;
}

int32_t aki_travelling_slot(const aki_ground *ground) {
    return ground->carriers[AKI_LOWER_CARRIER].slot;
}

// Holding in place --------------------------------------------------------------------------------

bool aki_ground_holds(const aki_ground *ground, uint32_t slot, aki_property property) {
    return ground->joints[slot].holds[property] && !ground->joints[slot].freezes[property];
}

bool aki_ground_freezes(const aki_ground *ground, uint32_t slot, aki_property property) {
    return ground->joints[slot].freezes[property];
}

static void measure_strides(aki_ground_cursor *cursor) {
    cursor->strides[AKI_NO_CARRIER] = AKI_NO_STRIDE;
    cursor->strides[AKI_UPPER_CARRIER] =
        stride_of(cursor->ground, AKI_UPPER_CARRIER, AKI_NO_STRIDE, cursor->time);
    cursor->strides[AKI_LOWER_CARRIER] = aki_stride_at(cursor->ground, cursor->time);
}

static const aki_ground_parent *parent_of(const aki_ground_cursor *cursor) {
    const aki_ground *ground = cursor->ground;
    return aki_parent_slot(ground, cursor->slot) == ground->fixed_slot ? &ground->fixed
                                                                       : &cursor->moving;
}

// Siblings with one holder share all of this.
static void seek_joint(aki_ground_cursor *cursor, int32_t slot) {
    const aki_ground *ground = cursor->ground;
    int32_t last = cursor->slot;
    int32_t parent_slot = aki_parent_slot(ground, slot);
    aki_carrier_index holder = ground->joints[slot].held_by;
    bool same_parent = last >= 0 && aki_parent_slot(ground, last) == parent_slot;
    if (same_parent && ground->joints[last].held_by == holder) {
        return;
    }
    if (last < 0) {
        measure_strides(cursor);
    }
    if (!same_parent && parent_slot != ground->fixed_slot) {
        cursor->moving = aki_parent_in_clip(ground, parent_slot, cursor->time);
    }
    cursor->slot = slot;
    cursor->back = aki_stride_then(cursor->strides[aki_holder_above(ground, slot)],
                                   aki_stride_back(cursor->strides[holder]));
    const aki_joint_place *parent = &parent_of(cursor)->place;
    aki_vec up = aki_rotate(aki_inverse(parent->frame.rotation), (aki_vec){0, 1, 0});
    cursor->turn_back = turn_through(
        parent->mirror, (aki_quat){aki_times(up, cursor->back.turn.y), cursor->back.turn.w});
}

void aki_work_out_in_place(aki_ground_cursor *cursor, const aki_loose_channel *channel,
                           float value[4]) {
    aki_sample_joint(cursor->ground->clip, cursor->ground->skeleton, *channel, cursor->time, value);
    seek_joint(cursor, (int32_t)channel->slot);
    aki_quat left = {{0, 0, 0}, 0};
    if (channel->property == AKI_ROTATION) {
        left = aki_compose(cursor->turn_back, aki_quat_from_floats(value));
    } else {
        const double most = (double)AK_MAX_MAGNITUDE;
        const aki_ground_parent *parent = parent_of(cursor);
        aki_vec local = aki_vec_from_floats(value);
        aki_vec at = aki_point_out(&parent->place.frame, local);
        aki_vec way = aki_sub(aki_stride_point(cursor->back, at), at);
        aki_vec moved = aki_add(local, aki_vector_out(&parent->inverse, way));
        left.v = aki_dot(moved, moved) <= most * most ? moved : local;
    }
    const float floats[4] = {(float)left.v.x, (float)left.v.y, (float)left.v.z, (float)left.w};
    memcpy(value, floats, sizeof floats);
}

void aki_sample_in_place(aki_ground_cursor *cursor, const aki_loose_channel *channel,
                         float value[4]) {
    const aki_cubics *cubics = cursor->ground->joints[channel->slot].in_place[channel->property];
    double numbers[4] = {0};
    bool fits = channel->property == AKI_ROTATION
                    ? aki_read_cubics(cubics, cursor->time, 4, numbers)
                    : aki_read_cubics(cubics, cursor->time, 3, numbers);
    if (!fits) {
        aki_work_out_in_place(cursor, channel, value);
        return;
    }
    for (int i = 0; i < 4; i++) {
        value[i] = (float)numbers[i];
    }
}
