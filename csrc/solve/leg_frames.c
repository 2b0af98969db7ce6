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

aki_columns aki_frame_within(aki_posture posture, int32_t joint, int32_t ancestor) {
    aki_columns frame = AKI_SAME_COLUMNS;
    for (; joint != ancestor; joint = posture.skeleton->parents[joint]) {
        frame = through_joint(posture, joint, frame, ONLY_ORIGIN);
    }
    return frame;
}

// The places of `toe`, of the joint whose space it is in, and of the next two up the leg. Each
// column stays at zero until its joint is reached.
static inline aki_columns locate(const aki_leg_frames *frames, int32_t joint, aki_vec toe) {
    aki_columns found = {{(float)toe.x}, {(float)toe.y}, {(float)toe.z}};
    aki_four points = {1, 1, 0, 0};
    for (; joint != frames->joint; joint = frames->posture.skeleton->parents[joint]) {
        found = through_joint(frames->posture, joint, found, points);
        points = (aki_four){1, 1, 1, points[2]};
    }
    return out_of_frame(&frames->frame, found, ALL_POINTS);
}

aki_leg_shape aki_measure_leg(aki_leg_frames *frames, aki_limb limb, aki_vec toe) {
    const int32_t *parents = frames->posture.skeleton->parents;
    if (frames->joint != parents[limb.root]) {
        frames->joint = parents[limb.root];
        frames->frame = out_of_frame(
            frames->model, aki_frame_within(frames->posture, frames->joint, -1), ONLY_ORIGIN);
    }
    int32_t joint = (int32_t)limb.effector;
    aki_columns found = locate(frames, joint, toe);
    aki_vec foot = aki_column(&found, 1);
    aki_leg_shape shape = {.root = foot, .foot = foot, .toe = aki_column(&found, 0)};
    for (int column = 2; joint != (int32_t)limb.root; column++, joint = parents[joint]) {
        if (column == 4) { // it has more than two bones
            found = locate(frames, joint, toe);
            column = 2;
        }
        aki_vec above = aki_column(&found, column);
        shape.length += aki_length(aki_sub(above, shape.root));
        shape.root = above;
    }
    return shape;
}
