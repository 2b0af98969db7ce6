// What spider legs and the foot planter share.
#pragma once

#include "animkit/legs.h"
#include "solve/modifier.h"

bool aki_check_leg_count(ak_error *error, const char *what, const void *legs, uint32_t count);

// Fills `limbs[index]`, which must share no joint with the limbs before it.
bool aki_find_leg(ak_error *error, const ak_skeleton *skeleton, ak_leg leg, aki_limb *limbs,
                  uint32_t index);

// Sets to 1 the slots of some legs, and those above them.
void aki_mask_legs(const ak_skeleton *skeleton, const aki_limb *limbs, uint32_t count, float *mask);

// Bends a leg toward a point in model space. `scratch` is as for aki_ik_solve.
void aki_bend_leg(aki_posture posture, aki_limb limb, aki_vec foot, double weight, void *scratch);

// In leg lengths. What has come further in so many seconds has not walked, but been teleported.
static inline double aki_longest_move(double seconds) {
    return 2 + 20 * seconds;
}
