// Applying what a foot planter's last step worked out. Its limbs' controls then bend the legs.
#include "solve/planter.h"

// Upward in the model is the one way that changes neither X nor Z.
static void shift_hips(aki_posture posture, uint32_t hips, const aki_columns *parent,
                       double level) {
    aki_vec up = aki_cross(aki_first_three(parent->z), aki_first_three(parent->x));
    aki_vec shift = aki_times(up, level / aki_dot(up, aki_first_three(parent->y)));
    aki_set_joint_vector(posture, hips, AKI_TRANSLATION,
                         aki_add(aki_joint_vector(posture, hips, AKI_TRANSLATION), shift));
}

// Directions, unlike rotations, pass through any scale or mirror above the foot. `frame` is that of
// the joint `above`.
static void tilt_foot(aki_posture posture, uint32_t foot, int32_t above, const aki_columns *frame,
                      aki_four normal) {
    aki_columns shin = aki_frame_within(posture, posture.skeleton->parents[foot], above);
    aki_vec from = aki_first_three(aki_normal_in(&shin, frame->y));
    aki_vec to = aki_first_three(aki_normal_in(&shin, aki_normal_in(frame, normal)));
    aki_quat turn = {aki_cross(from, to),
                     sqrt(aki_dot(from, from) * aki_dot(to, to)) + aki_dot(from, to)};
    if (turn.w > 0) {
        aki_set_joint_rotation(posture, foot, aki_compose(turn, aki_joint_rotation(posture, foot)));
    }
}

void aki_planter_apply(const ak_modifier *modifier, const aki_modifier_input *input) {
    const aki_planter_outcome *outcome = (const aki_planter_outcome *)input->state;
    aki_posture posture = input->posture;
    int64_t hips = ((const aki_planter *)modifier)->settings.hips;
    int32_t above = hips >= 0 ? posture.skeleton->parents[hips] : -1;
    aki_columns frame = aki_frame_within(posture, above, -1);
    for (uint32_t i = 0; i < modifier->limb_count; i++) {
        if (outcome->normals[i][1] != 0) {
            tilt_foot(posture, modifier->limbs[i].effector, above, &frame, outcome->normals[i]);
        }
    }
    if (outcome->hips != 0) {
        shift_hips(posture, (uint32_t)hips, &frame, outcome->hips);
    }
}
