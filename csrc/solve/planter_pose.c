// What a foot planter does to the joints: a step works it out, and poses apply it. Its limbs'
// controls then bend the legs.
#include "solve/planter.h"

#include "base/vector.h"

static bool is_zero(const float v[3]) {
    return fabsf(v[0]) + fabsf(v[1]) + fabsf(v[2]) == 0;
}

void aki_planter_apply(const ak_modifier *modifier, const aki_modifier_input *input) {
    aki_planter_outcome *outcome = (aki_planter_outcome *)input->state;
    const uint32_t *slot_of = input->posture.skeleton->slot_of;
    aki_local_pose *pose = input->posture.pose;
    if (!is_zero(outcome->shift)) {
        uint32_t hips = slot_of[modifier->limb_carrier];
        vec4 place;
        aki_read_slot(pose, hips, AKI_TRANSLATION, place);
        glm_vec3_add(place, outcome->shift, place);
        aki_write_slot(pose, hips, AKI_TRANSLATION, place);
    }
    for (uint32_t i = 0; i < modifier->limb_count; i++) {
        if (!is_zero(outcome->tilts[i])) {
            uint32_t foot = slot_of[modifier->limbs[i].effector];
            versor animated, tilted;
            aki_read_slot(pose, foot, AKI_ROTATION, animated);
            glm_quat_mul(outcome->tilts[i], animated, tilted);
            aki_write_slot(pose, foot, AKI_ROTATION, tilted);
        }
    }
}
