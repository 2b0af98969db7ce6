// One foot's way over the ground: it picks a foothold as it comes down, and keeps to that tread.
// Include a lane type first.
#pragma once

#include "solve/foothold.h"
#include "solve/planter_lanes.h"

// How far a heel reaches behind its joint, for each length that the toes reach ahead.
#define HEEL 0.3

// In leg lengths.
#define SOLE_WIDTH 0.1F
#define TIGHT_FOLD 0.25F // from hip to foot
#define CATCH_UP 0.25F   // in one `plant_smoothing`, besides the foot's own travel
#define FULL_GRIP 0.05F  // a correction of this size gives the Reach control its full weight

// One foot during one step.
typedef struct stride {
    const moment *now;
    lane_foot *foot;
    flat travel;   // of the animated foot
    lane distance; // of that
    lane change;   // as in the moment, but infinite for a foot that had no footing
    lane most;     // that the foot may be corrected by
    flat ahead;    // the way to where it will land, or will be after the look-ahead if sooner
    flat place;    // the end of that way
    lane max_shift;
} stride;

static inline void predict_landing(stride *step) {
    const moment *now = step->now;
    lane_foot *foot = step->foot;
    test lifted = foot->airborne > 0.0F;
    lane descent = (foot->state.lift - foot->lift) * now->per_second;
    lane height = foot->lift - now->settings->planted_height * foot->probe.leg_length;
    foot->landing_in = where(lifted & (descent > 0.0F), height / descent, ENDLESS);
    lane seconds = lane_min(lane_splat(now->settings->look_ahead), foot->landing_in);
    step->ahead = flat_times(step->travel, where(lifted, seconds * now->per_second, ZERO));
    step->place = flat_add(foot->joint.point, step->ahead);
}

// No point at which the foot will probe the ground is further than this from the model.
static inline lane furthest_probe(const stride *step) {
    const lane_foot *foot = step->foot;
    const foot_state *state = &foot->state;
    lane moved = flat_bound(foot->joint.point) + flat_bound(step->ahead) +
                 flat_bound(state->shift) + flat_bound(state->aside);
    return lane_max(moved + flat_bound(foot->toe) + SOLE_WIDTH * foot->probe.leg_length,
                    state->holding * flat_bound(state->foothold));
}

// Footholds ---------------------------------------------------------------------------------------

// How much further than `hold` the foot may go from where the clips put it down.
static inline lane leeway(const stride *step, spot hold) {
    return step->max_shift - flat_length(flat_sub(hold.point, step->place));
}

// Stays on the tread that it holds, unless that is too far from its place.
static inline test keep_foothold(const stride *step, test wanted, spot *hold) {
    const foot_state *state = &step->foot->state;
    const lane_probe *probe = &step->foot->probe;
    // A foot that is sliding anyway may as well slide back to its place.
    flat aside =
        flat_at_most(state->aside, positive_part(flat_length(state->aside) - step->distance));
    test kept = find_ground_again(probe, wanted & (state->holding > 0.0F),
                                  flat_add(step->place, aside), step->foot->under, hold);
    if (any(kept & probe->near_edge)) {
        spot held;
        test has_held = find_ground(probe, kept & probe->near_edge, state->foothold, &held);
        EACH_LANE_WHERE (i, has_held) {
            aki_probe own = probe_in(probe, i);
            put_spot(hold, i, aki_keep_to_tread(&own, spot_in(&held, i), spot_in(hold, i)));
        }
        kept &= has_held | unless(probe->near_edge);
    }
    return kept & (leeway(step, *hold) >= -1e-5F * probe->leg_length);
}

static inline test choose_foothold(const stride *step, test wanted, spot known, spot *hold) {
    const lane_probe *probe = &step->foot->probe;
    test found = find_ground_again(probe, wanted, step->place, known, hold);
    if (any(found & probe->near_edge)) {
        spot better = *hold;
        EACH_LANE_WHERE (i, found & probe->near_edge) {
            aki_probe own = probe_in(probe, i);
            put_spot(&better, i,
                     aki_choose_tread(&own, spot_in(hold, i), flat_in(&step->foot->toe, i)));
        }
        *hold = spot_where(leeway(step, better) >= 0.0F, better, *hold);
    }
    return found;
}

// Takes a point of the sole, so many lengths of the toes ahead, out of a riser.
static inline void back_off(const lane_foot *foot, test wanted, double reach, lane most,
                            spot *hold) {
    EACH_LANE_WHERE (i, wanted) {
        aki_probe own = probe_in(&foot->probe, i);
        aki_flat toe = flat_in(&foot->toe, i) * reach;
        put_spot(hold, i, aki_back_off(&own, spot_in(hold, i), toe, IN_LANE(most, i)));
    }
}

// The heel and then the toes. A leg that is folded tight keeps its foot ahead, since it has no room
// to draw it back under the hip.
static inline void fit_on_tread(const stride *step, test wanted, spot *hold) {
    const lane_foot *foot = step->foot;
    lane room = foot->below_hip + foot->lift + step->now->hips - hold->level;
    lane part =
        where(step->now->fresh, ONE, clamp01(room / (TIGHT_FOLD * foot->probe.leg_length) - 1.0F));
    back_off(foot, wanted, -HEEL, leeway(step, *hold), hold);
    back_off(foot, wanted, 1, part * leeway(step, *hold), hold);
}

// Following the ground ----------------------------------------------------------------------------

// Across the foot, and along it to just short of the toes, which may touch a riser.
static inline flat measure_slope(const stride *step, spot from) {
    const lane_foot *foot = step->foot;
    flat ahead = flat_where(flat_squared(step->now->back) > LEAST_SQUARE, step->now->back,
                            (flat){ONE, ZERO});
    ahead = flat_where(flat_squared(foot->toe) > LEAST_SQUARE, foot->toe, ahead);
    ahead = flat_times(ahead, 1.0F / flat_length(ahead));
    flat side = {-ahead.z, ahead.x};
    lane width = SOLE_WIDTH * foot->probe.leg_length;
    lane length = lane_max(0.9F * flat_length(foot->toe), width);
    width = where(step->now->is_mirrored, -width, width);
    lane along = find_rise(&foot->probe, foot->has_ground, from, flat_times(ahead, length));
    lane sideways = find_rise(&foot->probe, foot->has_ground, from, flat_times(side, width));
    return flat_add(flat_times(ahead, along / length), flat_times(side, sideways / width));
}

// A planted foot goes with its foothold at once, and catches up with a new one.
static inline void stand(const stride *step, test stands, test stayed) {
    foot_state *state = &step->foot->state;
    lane landing = step->foot->landing;
    lane lag = where(stayed, state->lag, state->level - landing);
    state->lag = where(stands, lag - clamp(lag, -step->most, step->most), state->lag);
    state->level = where(stands, landing + state->lag, state->level);
    flat move = flat_at_most(flat_sub(state->aside, state->shift), step->most);
    state->shift = flat_where(stands, flat_add(state->shift, move), state->shift);
}

// A lifted foot rises early for what lies ahead, and is over its foothold by the time that it
// lands.
static inline void swing(const stride *step, test swings, test has_under) {
    foot_state *state = &step->foot->state;
    const lane_foot *foot = step->foot;
    test holding = state->holding > 0.0F;
    lane under = foot->under.level;
    lane part = 1.0F - decay(2.0F * step->change);
    part = where(holding, lane_max(part, part_to_landing(step->now, foot)), part);
    lane wanted = foot->landing - flat_dot(state->slope, step->ahead);
    wanted = where(has_under & unless(holding),
                   under + positive_part(wanted - under) * foot->airborne, wanted);
    flat gap = flat_sub(flat_where(holding, state->aside, NO_WAY), state->shift);
    flat move = flat_at_most(flat_times(gap, part), step->most);
    lane rise = clamp((wanted - state->level) * part, -step->most, step->most);
    state->shift = flat_where(swings, flat_add(state->shift, move), state->shift);
    state->level = where(swings, state->level + rise, state->level);
}

static inline void follow(const stride *step) {
    const aki_planter_settings *settings = step->now->settings;
    lane_foot *foot = step->foot;
    foot_state *state = &foot->state;
    test acts = step->now->acts;
    test lifted = foot->airborne > 0.0F;
    test settling = unless(lifted) | (foot->landing_in < settings->look_ahead);

    spot held, chosen;
    test has_under =
        find_ground(&foot->probe, acts, flat_add(foot->joint.point, state->shift), &foot->under);
    test kept = keep_foothold(step, acts & settling, &held);
    test has_hold =
        kept | choose_foothold(step, acts & unless(kept) & (has_under | lifted), held, &chosen);
    test has_ground = foot->has_ground = has_under | has_hold;
    spot hold = spot_where(kept, held, spot_where(has_hold, chosen, foot->under));
    test must_fit = has_ground & settling & foot->probe.near_edge;
    if (any(must_fit)) {
        fit_on_tread(step, must_fit, &hold);
    }
    foot->landing = hold.level;
    state->holding = where(settling & has_hold, ONE, ZERO);
    state->foothold = flat_where(has_ground, hold.point, state->foothold);
    state->aside = flat_where(has_hold, flat_sub(hold.point, step->place),
                              flat_where(has_under, state->shift, state->aside));

    flat slope = measure_slope(step, spot_where(has_under & unless(settling), foot->under, hold));
    lane left = decay((3.0F - 2.0F * foot->airborne) * step->change);
    slope = flat_add(slope, flat_times(flat_sub(state->slope, slope), left));
    state->slope = flat_where(has_ground, slope, state->slope);
    state->level = where(has_ground, state->level + flat_dot(slope, step->travel), state->level);
    if (!all(lifted)) {
        test stood = state->lift <= settings->planted_height * foot->probe.leg_length;
        stand(step, has_ground & unless(lifted), kept & stood);
    }
    if (any(lifted)) {
        swing(step, has_ground & lifted, has_under);
    }
}

// Fills the foot from `has_ground` on, and moves its state up to `slope`.
static inline void follow_ground(const moment *now, lane_foot *foot) {
    foot_state *state = &foot->state;
    test had_footing = state->footing > 0.0F;
    stride step;
    step.now = now;
    step.foot = foot;
    step.travel = flat_where(now->fresh, NO_WAY, flat_sub(foot->joint.point, state->animated));
    step.distance = flat_length(step.travel);
    step.change = where(had_footing, lane_splat(now->change), ENDLESS);
    step.most = CATCH_UP * foot->probe.leg_length * step.change + step.distance +
                magnitude(foot->lift - state->lift);
    step.max_shift = now->settings->max_shift * foot->probe.leg_length;
    predict_landing(&step);
    foot->probe.near_edge = unless(furthest_probe(&step) < foot->probe.ground->calm);
    follow(&step);
    lane change = where(now->fresh, ENDLESS, lane_splat(now->change));
    state->footing = clamp01(state->footing + where(foot->has_ground, change, -change));
    state->animated = foot->joint.point;
    state->lift = foot->lift;
}

// Placing it --------------------------------------------------------------------------------------

// The gradient that the sole takes. It lasts through a stride, and fades only on a foot held high.
static inline flat tilt_of(const moment *now, const lane_foot *foot) {
    lane high = positive_part(foot->lift / foot->probe.leg_length - now->settings->airborne_height);
    return flat_times(flat_at_most(foot->state.slope, lane_splat(now->settings->steepest)),
                      clamp01(1.0F - 2.0F * high) * foot->state.footing);
}

// The move, up and back, that takes a swinging foot's toes out of the ground.
static inline spot clear_toes(const lane_foot *foot, test has_under, spot under, lane toe_level) {
    spot tip;
    test is_sunk = find_ground(&foot->probe, has_under & (flat_squared(foot->toe) > 0.0F),
                               flat_add(under.point, foot->toe), &tip);
    is_sunk &= tip.level > toe_level;
    spot move = {NO_WAY, where(is_sunk, tip.level - toe_level, ZERO)};
    EACH_LANE_WHERE (i, is_sunk & foot->probe.near_edge) {
        aki_probe own = probe_in(&foot->probe, i);
        put_spot(
            &move, i,
            aki_round_nose(&own, spot_in(&under, i), spot_in(&tip, i), IN_LANE(move.level, i)));
    }
    return move;
}

// The move that gets a lifted foot out of the ground, where the look-ahead was not enough. It lets
// the foot down gradually once it is past an edge.
static inline spot clear_ground(const moment *now, lane_foot *foot, lane level, flat tilt) {
    foot_state *state = &foot->state;
    lane most = CATCH_UP * foot->probe.leg_length * now->change;
    spot under;
    test has_under =
        find_ground_again(&foot->probe, now->acts & (foot->airborne > 0.0F),
                          flat_add(foot->joint.point, state->shift), foot->under, &under);
    spot toes =
        clear_toes(foot, has_under, under, level + foot->toe_lift + flat_dot(tilt, foot->toe));
    lane heel = lane_min(under.level - level - foot->lift, state->clearance + most);
    state->clearance = lane_max(positive_part(state->clearance - most),
                                where(has_under, lane_max(heel, toes.level), ZERO));
    lane part = lane_min(4.0F * foot->airborne, ONE);
    return (spot){flat_times(toes.point, part), state->clearance * part};
}

typedef struct foot_goal {
    spot joint;
    lane weight;
    flat tilt;
} foot_goal;

// Sets the rest of the state.
static inline foot_goal place_foot(const moment *now, lane_foot *foot, lane hips) {
    const foot_state *state = &foot->state;
    flat tilt = tilt_of(now, foot);

    // A lifted foot goes with the hips, unless that would drag it through the ground.
    lane level = lane_max(between(hips, state->level, foot->grip), state->level - foot->spare);
    spot clearing = clear_ground(now, foot, level, tilt);
    flat way = flat_add(clearing.point, state->shift);
    lane rise = clearing.level + (level - hips);
    lane distance = lane_sqrt(flat_squared(way) + rise * rise);
    lane weight =
        lane_max(foot->grip, lane_min(distance / (FULL_GRIP * foot->probe.leg_length), ONE));
    lane beyond = where(weight > 0.0F, 1.0F / weight, ZERO);
    spot joint = {flat_add(foot->joint.point, flat_times(way, beyond)),
                  foot->joint.level + hips + rise * beyond};
    return (foot_goal){joint, weight * state->footing, tilt};
}
