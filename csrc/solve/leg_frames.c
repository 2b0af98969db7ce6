#include "solve/leg_frames.h"

#define ONLY_ORIGIN ((aki_four){0, 0, 0, 1})
#define ALL_POINTS ((aki_four){1, 1, 1, 1})

// From a joint's space to its parent's. `points` is 1 for a point and 0 for a direction.
static inline aki_columns through_joint(aki_posture posture, int32_t joint, aki_columns v,
                                        aki_four points) {
    uint32_t slot = posture.skeleton->slot_of[joint];
    float t[3], q[4], s[3];
    aki_read_slot(posture.pose, slot, AKI_TRANSLATION, t);
    aki_read_slot(posture.pose, slot, AKI_ROTATION, q);
    aki_read_slot(posture.pose, slot, AKI_SCALE, s);
    v = (aki_columns){v.x * s[0], v.y * s[1], v.z * s[2]};
    aki_four x = v.z * q[1] - v.y * q[2];
    aki_four y = v.x * q[2] - v.z * q[0];
    aki_four z = v.y * q[0] - v.x * q[1];
    x += x;
    y += y;
    z += z;
    return (aki_columns){(v.x + points * t[0] + x * q[3]) + (z * q[1] - y * q[2]),
                         (v.y + points * t[1] + y * q[3]) + (x * q[2] - z * q[0]),
                         (v.z + points * t[2] + z * q[3]) + (y * q[0] - x * q[1])};
}

static inline aki_columns out_of_frame(const aki_columns *frame, aki_columns v, aki_four points) {
    aki_four x = frame->x, y = frame->y, z = frame->z;
    return (aki_columns){(v.x * x[0] + v.y * x[1]) + (v.z * x[2] + points * x[3]),
                         (v.x * y[0] + v.y * y[1]) + (v.z * y[2] + points * y[3]),
                         (v.x * z[0] + v.y * z[1]) + (v.z * z[2] + points * z[3])};
}

// That of `joint`, given that of an ancestor.
static inline aki_columns frame_below(aki_posture posture, int32_t joint, int32_t ancestor,
                                      const aki_columns *above) {
    if (joint == ancestor) {
        return *above;
    }
    aki_columns frame = AKI_SAME_COLUMNS;
    for (; joint != ancestor; joint = posture.skeleton->parents[joint]) {
        frame = through_joint(posture, joint, frame, ONLY_ORIGIN);
    }
    return out_of_frame(above, frame, ONLY_ORIGIN);
}

void aki_begin_leg_frames(aki_leg_frames *frames, aki_posture posture, const aki_columns *model,
                          int32_t top) {
    frames->posture = posture;
    frames->top = frames->joint = top;
    frames->top_frame = frames->frame = frame_below(posture, top, -1, model);
}

// The origin of a joint, given its parent's frame.
static inline aki_vec place_under(aki_posture posture, int32_t joint, const aki_columns *parent) {
    float t[3];
    aki_pose_get(posture.skeleton, posture.pose, (uint32_t)joint, AKI_TRANSLATION, t);
    aki_columns place = out_of_frame(parent, (aki_columns){{t[0]}, {t[1]}, {t[2]}}, ALL_POINTS);
    return aki_column(&place, 0);
}

void aki_measure_leg(aki_leg_frames *frames, aki_limb limb, aki_vec toe, aki_leg_shape *shape) {
    aki_posture posture = frames->posture;
    const int32_t *parents = posture.skeleton->parents;
    int32_t above = parents[limb.root];
    if (frames->joint != above) {
        frames->joint = above;
        frames->frame = frame_below(posture, above, frames->top, &frames->top_frame);
    }
    int32_t knee = parents[limb.effector];
    shape->shin = frame_below(posture, knee, above, &frames->frame);
    aki_columns ends = {{(float)toe.x}, {(float)toe.y}, {(float)toe.z}};
    ends = through_joint(posture, (int32_t)limb.effector, ends, ALL_POINTS);
    ends = out_of_frame(&shape->shin, ends, ALL_POINTS);
    shape->toe = aki_column(&ends, 0);
    shape->foot = aki_column(&ends, 1);
    aki_vec reached = aki_column(&shape->shin, 3);
    double length = aki_length(aki_sub(reached, shape->foot));
    for (int32_t joint = parents[knee]; joint != above; joint = parents[joint]) {
        aki_columns parent = frame_below(posture, parents[joint], above, &frames->frame);
        aki_vec next = place_under(posture, joint, &parent);
        length += aki_length(aki_sub(next, reached));
        reached = next;
    }
    shape->root = reached;
    shape->length = length;
}
