// How high a foot planter carries the hips.
#include "solve/planter.h"

// The hips make room before a leg is quite straight, where its knee would snap.
#define COMFORTABLE_REACH 0.98

// In leg lengths. They also make room before a foot comes this near its hip, where a small move of
// the foot would swing the whole leg round.
#define COMFORTABLE_FOLD 0.4
#define FASTEST_RISE 3 // a second, to make that room

// The lowest level of the hips that leaves a leg room to fold.
static double lowest_for(const aki_foot_state *state, const aki_foot *foot) {
    double fold = COMFORTABLE_FOLD * foot->probe.leg_length;
    // A parabola round that sphere.
    double needed = fold - aki_flat_squared(foot->to_hip - state->shift) / (2 * fold);
    return state->level - foot->spare - aki_higher(foot->below_hip - needed, 0);
}

// How much further down the leg could put its foot; negative if the shift is beyond its reach.
static double slack(const aki_foot *foot, aki_flat shift) {
    double reach = COMFORTABLE_REACH * foot->probe.leg_length;
    // A clip that has the leg straighter than that may keep it so.
    double animated = aki_flat_squared(foot->to_hip) + foot->below_hip * foot->below_hip;
    double deepest = aki_higher(reach * reach, animated) - aki_flat_squared(foot->to_hip - shift);
    return sqrt(aki_higher(deepest, 0)) - foot->below_hip;
}

// How much the hips care for a foot's ground. A walker's lifted foot will soon bear weight, but
// that of someone who stands still may stay in the air.
static double bearing_of(const aki_planter_moment *now, const aki_foot *foot) {
    return aki_higher(aki_foot_grip(foot), aki_lower(now->speed / foot->probe.leg_length, 1));
}

// The level that lets every leg fold, as far as the other legs reach and the hips can rise in time.
static double room_to_fold(const aki_planter_moment *now, const aki_planter_memory *state,
                           const aki_foot *feet) {
    double needed = -INFINITY;
    double highest = INFINITY;
    for (uint32_t i = 0; i < now->planter->modifier.limb_count; i++) {
        const aki_foot_state *own = &state->feet[i];
        const aki_foot *foot = &feet[i];
        if (foot->has_ground) {
            needed = aki_higher(needed, lowest_for(own, foot));
            highest = aki_lower(highest, own->level + foot->spare + slack(foot, own->shift));
            if (!now->fresh) {
                highest = aki_lower(highest, state->hips + FASTEST_RISE * foot->probe.leg_length *
                                                               now->seconds);
            }
        }
    }
    return aki_lower(needed, highest);
}

// The hips ease toward the level of the lowest foot that bears weight or is about to, and are
// always low enough by the time that it does.
double aki_move_hips(const aki_planter_moment *now, const aki_planter_memory *state,
                     const aki_foot *feet) {
    const aki_planter *planter = now->planter;
    uint32_t count = planter->modifier.limb_count;
    double top = -INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        top = feet[i].has_ground ? aki_higher(top, state->feet[i].level) : top;
    }
    top = top > -INFINITY ? top : 0;
    double wanted = top;
    for (uint32_t i = 0; i < count; i++) {
        if (feet[i].has_ground) {
            double bearing = bearing_of(now, &feet[i]);
            wanted =
                aki_lower(wanted, aki_between(top, aki_lower(state->feet[i].level, feet[i].landing),
                                              bearing));
        }
    }
    double left = now->fresh ? 0 : aki_decay(planter->settings.height_rate * now->seconds);
    double eased = aki_between(wanted, state->hips, left);
    eased = aki_higher(eased, room_to_fold(now, state, feet));

    double hips = eased;
    for (uint32_t i = 0; i < count; i++) {
        const aki_foot *foot = &feet[i];
        if (foot->has_ground && foot->airborne == 0) {
            double highest = state->feet[i].level + slack(foot, state->feet[i].shift);
            hips = aki_lower(hips, aki_between(eased, highest, state->feet[i].footing));
        } else if (foot->has_ground && foot->landing_in < INFINITY) {
            double part = now->seconds / (now->seconds + foot->landing_in);
            hips =
                aki_lower(hips, aki_between(aki_higher(eased, state->hips), foot->landing, part));
        }
    }
    return hips;
}
