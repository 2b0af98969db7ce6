#include "solve/legs.h"

#include "base/error.h"
#include "solve/ik.h"

bool aki_check_leg_count(ak_error *error, const char *what, const void *legs, uint32_t count) {
    if (count == 0) {
        aki_describe(error, AK_ERROR_ARGUMENT, "%s is empty", what);
        return false;
    }
    if (count > AK_MAX_LEGS) {
        aki_describe(error, AK_ERROR_LIMIT, "there are %u %s; the limit is %d", count, what,
                     AK_MAX_LEGS);
        return false;
    }
    return aki_check_pointer(error, what, legs);
}

static bool find_limb(ak_error *error, const ak_skeleton *skeleton, ak_leg leg, aki_limb *limb) {
    if (!aki_find_joint(error, skeleton, "a foot", leg.foot, &limb->effector)) {
        return false;
    }
    if (leg.root != NULL) {
        aki_joint_span span = {0};
        bool found = aki_find_span(error, skeleton, leg.root, leg.foot, &span);
        limb->root = span.root;
        return found;
    }
    limb->root = aki_ik_default_root(skeleton, AK_IK_POSITION, limb->effector);
    if (limb->root == limb->effector) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "foot \"%.100s\" has no leg above it; name the leg's root", leg.foot);
    }
    return limb->root != limb->effector;
}

bool aki_find_leg(ak_error *error, const ak_skeleton *skeleton, ak_leg leg, aki_limb *limbs,
                  uint32_t index) {
    if (!find_limb(error, skeleton, leg, &limbs[index])) {
        return false;
    }
    aki_limb limb = limbs[index];
    for (const aki_limb *other = limbs; other < limbs + index; other++) {
        if (aki_joint_is_within(skeleton, limb.effector, other->root) ||
            aki_joint_is_within(skeleton, other->effector, limb.root)) {
            const char **names = skeleton->names;
            aki_describe(error, AK_ERROR_ARGUMENT,
                         "the legs from \"%.100s\" to \"%.100s\" and from \"%.100s\" to \"%.100s\" "
                         "would move each other",
                         names[other->root], names[other->effector], names[limb.root], leg.foot);
            return false;
        }
    }
    return true;
}

void aki_mask_legs(const ak_skeleton *skeleton, const aki_limb *limbs, uint32_t count,
                   float *mask) {
    for (uint32_t i = 0; i < count; i++) {
        for (int32_t joint = (int32_t)limbs[i].effector; joint >= 0;
             joint = skeleton->parents[joint]) {
            mask[skeleton->slot_of[joint]] = 1;
        }
    }
}

void aki_bend_leg(aki_posture posture, aki_limb limb, aki_vec foot, double weight, void *scratch) {
    aki_ik_setup setup = {
        .type = AK_IK_POSITION,
        .root = limb.root,
        .effector = limb.effector,
        .effector_turn = AKI_NO_ROTATION,
    };
    aki_ik_prepare(posture.skeleton, &setup);
    aki_ik_goal goal = {.setup = &setup, .weight = weight, .position = foot};
    (void)aki_ik_solve(posture, &goal, scratch);
}
