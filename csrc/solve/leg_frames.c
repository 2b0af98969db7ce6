#include "solve/leg_frames.h"

#include <string.h>

// Four neighbouring slots side by side, as the pose has them.
typedef struct local_frames {
    float axes[3][3][4];
    float position[3][4];
} local_frames;

static inline aki_four load(const aki_local_pose *pose, uint32_t first, aki_property property,
                            uint32_t component) {
    aki_four numbers;
    memcpy(&numbers,
           &pose[first / AKI_BLOCK]
                .components[aki_first_component(property) + component][first % AKI_BLOCK],
           sizeof numbers);
    return numbers;
}

static inline void find_local_frames(const aki_local_pose *pose, uint32_t first,
                                     local_frames *local) {
    aki_four x = load(pose, first, AKI_ROTATION, 0);
    aki_four y = load(pose, first, AKI_ROTATION, 1);
    aki_four z = load(pose, first, AKI_ROTATION, 2);
    aki_four w = load(pose, first, AKI_ROTATION, 3);
    aki_four x2 = x + x, y2 = y + y, z2 = z + z;
    const aki_four turned[3][3] = {
        {1.0F - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2},
        {x * y2 - w * z2, 1.0F - (x * x2 + z * z2), y * z2 + w * x2},
        {x * z2 + w * y2, y * z2 - w * x2, 1.0F - (x * x2 + y * y2)},
    };
    for (uint32_t axis = 0; axis < 3; axis++) {
        aki_four place = load(pose, first, AKI_TRANSLATION, axis);
        aki_four scale = load(pose, first, AKI_SCALE, axis);
        memcpy(local->position[axis], &place, sizeof place);
        for (uint32_t i = 0; i < 3; i++) {
            aki_four scaled = turned[axis][i] * scale;
            memcpy(local->axes[axis][i], &scaled, sizeof scaled);
        }
    }
}

static inline aki_four vector_out(const aki_leg_frame *frame, float vectors[3][4], uint32_t at) {
    return aki_leg_vector_out(frame, vectors[0][at], vectors[1][at], vectors[2][at]);
}

void aki_find_leg_frames(aki_posture posture, const float *mask, aki_leg_frame *frames) {
    const ak_skeleton *skeleton = posture.skeleton;
    for (uint32_t first = 0; first < skeleton->joint_count; first += 4) {
        if ((mask[first] + mask[first + 1]) + (mask[first + 2] + mask[first + 3]) == 0) {
            continue;
        }
        local_frames local;
        find_local_frames(posture.pose, first, &local);
        for (uint32_t at = 0; at < 4; at++) {
            if (mask[first + at] > 0) {
                aki_leg_frame parent = frames[1 + skeleton->slots[first + at].parent];
                aki_leg_frame *frame = &frames[1 + first + at];
                for (uint32_t axis = 0; axis < 3; axis++) {
                    frame->axes[axis] = vector_out(&parent, local.axes[axis], at);
                }
                frame->position = parent.position + vector_out(&parent, local.position, at);
            }
        }
    }
}
