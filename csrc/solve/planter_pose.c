// What a foot planter does to the joints: a step works it out, and poses apply it. Its limbs'
// controls then bend the legs.
#include "solve/planter.h"

static void keep(aki_vec v, float kept[3]) {
    bool is_usable = aki_dot(v, v) <= (double)AK_MAX_MAGNITUDE * (double)AK_MAX_MAGNITUDE;
    aki_keep_floats(is_usable ? v : (aki_vec){0, 0, 0}, kept);
}

// How far each of a frame's axes goes along X, Y or Z.
static aki_vec row_of(const aki_leg_frame *frame, int row) {
    return (aki_vec){frame->axes[0][row], frame->axes[1][row], frame->axes[2][row]};
}

// Upward is the one way that changes neither X nor Z.
static void keep_shift(const aki_leg_frame *parent, double level, float shift[3]) {
    aki_vec up = aki_cross(row_of(parent, 2), row_of(parent, 0));
    keep(aki_times(up, level / aki_dot(up, row_of(parent, 1))), shift);
}

// Directions, unlike rotations, pass through any scale or mirror above the foot.
static void keep_tilt(const aki_leg_frame *shin, aki_flat gradient, float tilt[3]) {
    aki_vec from = row_of(shin, 1);
    aki_vec to = aki_sub(from, aki_add(aki_times(row_of(shin, 0), gradient[0]),
                                       aki_times(row_of(shin, 2), gradient[1])));
    double cosine_and_one = sqrt(aki_dot(from, from) * aki_dot(to, to)) + aki_dot(from, to);
    keep(aki_times(aki_cross(from, to), 1 / cosine_and_one), tilt);
}

static const aki_leg_frame *frame_above(const aki_planter_moment *now, uint32_t joint) {
    const ak_skeleton *skeleton = now->planter->modifier.skeleton;
    return aki_leg_frame_of(skeleton, now->frames, skeleton->parents[joint]);
}

void aki_keep_outcome(const aki_planter_moment *now, double hips, const aki_foot *feet,
                      aki_planter_outcome *outcome) {
    const ak_modifier *modifier = &now->planter->modifier;
    if (now->planter->settings.hips >= 0) {
        keep_shift(frame_above(now, modifier->limb_carrier), hips, outcome->shift);
    }
    for (uint32_t i = 0; i < modifier->limb_count; i++) {
        keep_tilt(frame_above(now, modifier->limbs[i].effector), feet[i].tilt, outcome->tilts[i]);
    }
}

void aki_planter_apply(const ak_modifier *modifier, const aki_modifier_input *input) {
    const aki_planter_outcome *outcome = (const aki_planter_outcome *)input->state;
    aki_posture posture = input->posture;
    aki_vec shift = aki_vec_from_floats(outcome->shift);
    if (aki_dot(shift, shift) > 0) {
        uint32_t hips = modifier->limb_carrier;
        aki_set_joint_vector(posture, hips, AKI_TRANSLATION,
                             aki_add(aki_joint_vector(posture, hips, AKI_TRANSLATION), shift));
    }
    for (uint32_t i = 0; i < modifier->limb_count; i++) {
        aki_quat turn = {aki_vec_from_floats(outcome->tilts[i]), 1};
        uint32_t foot = modifier->limbs[i].effector;
        if (aki_dot(turn.v, turn.v) > 0) {
            aki_set_joint_rotation(posture, foot,
                                   aki_compose(turn, aki_joint_rotation(posture, foot)));
        }
    }
}
