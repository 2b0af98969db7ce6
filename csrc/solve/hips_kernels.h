// How high a foot planter carries the hips. Include a lane type first.
#pragma once

#include "solve/planter_lanes.h"

// The hips make room before a leg is quite straight, where its knee would snap.
#define COMFORTABLE_REACH 0.98F

// In leg lengths. They also make room before a foot comes this near its hip, where a small move of
// the foot would swing the whole leg round.
#define COMFORTABLE_FOLD 0.4F
#define FASTEST_RISE 3.0F // a second, to make that room

// The lowest level of the hips that leaves a leg room to fold.
static inline lane lowest_for(const lane_foot *foot) {
    lane fold = COMFORTABLE_FOLD * foot->probe.leg_length;
    // A parabola round that sphere.
    lane needed = fold - flat_squared(flat_sub(foot->to_hip, foot->state.shift)) / (2.0F * fold);
    return foot->state.level - foot->spare - positive_part(foot->below_hip - needed);
}

// The highest from which it reaches its ground.
static inline lane highest_for(const lane_foot *foot) {
    lane reach = COMFORTABLE_REACH * foot->probe.leg_length;
    // A clip that has the leg straighter than that may keep it so.
    lane animated = flat_squared(foot->to_hip) + foot->below_hip * foot->below_hip;
    lane deepest =
        lane_max(reach * reach, animated) - flat_squared(flat_sub(foot->to_hip, foot->state.shift));
    return foot->state.level + (lane_sqrt(positive_part(deepest)) - foot->below_hip);
}

// The level of the lowest foot that bears weight or is about to. A walker's lifted foot soon will,
// but that of someone who stands still may stay in the air.
static inline lane lowest_bearing(const moment *now, const lane_foot *feet, uint32_t count) {
    lane top = -ENDLESS;
    for (const lane_foot *foot = feet; foot < feet + count; foot++) {
        top = where(foot->has_ground, lane_max(top, foot->state.level), top);
    }
    top = where(top > -INFINITY, top, ZERO);
    lane lowest = top;
    for (const lane_foot *foot = feet; foot < feet + count; foot++) {
        lane bearing = lane_max(foot->grip, lane_min(now->speed / foot->probe.leg_length, ONE));
        lane level = between(top, lane_min(foot->state.level, foot->landing), bearing);
        lowest = where(foot->has_ground, lane_min(lowest, level), lowest);
    }
    return lowest;
}

// The level that lets every leg fold, as far as the other legs reach and the hips can rise in time.
static inline lane room_to_fold(const moment *now, const lane_foot *feet, uint32_t count) {
    lane needed = -ENDLESS;
    lane highest = ENDLESS;
    for (const lane_foot *foot = feet; foot < feet + count; foot++) {
        lane in_time = now->hips + FASTEST_RISE * now->seconds * foot->probe.leg_length;
        lane limit = lane_min(highest_for(foot) + foot->spare, where(now->fresh, ENDLESS, in_time));
        needed = where(foot->has_ground, lane_max(needed, lowest_for(foot)), needed);
        highest = where(foot->has_ground, lane_min(highest, limit), highest);
    }
    return lane_min(needed, highest);
}

// The hips' new level. They ease toward the lowest foot, and are always low enough by the time that
// it lands.
static inline lane move_hips(const moment *now, const lane_foot *feet, uint32_t count) {
    lane left =
        where(now->fresh, ZERO, decay(lane_splat(now->settings->height_rate * now->seconds)));
    lane eased = lane_max(between(lowest_bearing(now, feet, count), now->hips, left),
                          room_to_fold(now, feet, count));
    lane hips = eased;
    for (const lane_foot *foot = feet; foot < feet + count; foot++) {
        test lands = foot->landing_in < INFINITY;
        lane limit = where(
            lands, between(lane_max(eased, now->hips), foot->landing, part_to_landing(now, foot)),
            between(eased, highest_for(foot), foot->state.footing));
        test limits = foot->has_ground & (lands | (foot->airborne == 0.0F));
        hips = where(limits, lane_min(hips, limit), hips);
    }
    return hips;
}
