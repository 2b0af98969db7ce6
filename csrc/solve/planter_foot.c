// One foot's way over the ground: it picks a foothold as it comes down, and keeps to that tread.
#include "solve/planter.h"

#include "base/maths.h"
#include "solve/foothold.h"

// How far a heel reaches behind its joint, for each length that the toes reach ahead.
#define HEEL 0.3

// In leg lengths.
#define SOLE_WIDTH 0.1
#define TIGHT_FOLD 0.25 // from hip to foot
#define CATCH_UP 0.25   // in one `plant_smoothing`, besides the foot's own travel
#define FULL_GRIP 0.05  // a correction of this size gives the Reach control its full weight

// One foot during one step.
typedef struct stride {
    const aki_planter_moment *now;
    aki_foot_state *state;
    aki_foot *foot;
    aki_flat travel; // of the animated foot
    double distance; // of that
    double change;   // the step's length in `plant_smoothing`s; infinite if nothing is eased
    double most;     // that the foot may be corrected by
} stride;

// The way to where a lifted foot will land, or to where it is after the look-ahead if that is
// sooner.
static aki_flat predict_landing(const stride *step) {
    const aki_planter_moment *now = step->now;
    const aki_planter_settings *settings = &now->planter->settings;
    aki_foot *foot = step->foot;
    foot->landing_in = INFINITY;
    if (now->fresh || now->seconds == 0 || foot->airborne == 0) {
        return AKI_NO_WAY;
    }
    double ahead = settings->look_ahead;
    double descent = (step->state->lift - foot->lift) / now->seconds;
    if (descent > 0) {
        foot->landing_in =
            (foot->lift - settings->planted_height * foot->probe.leg_length) / descent;
        ahead = aki_lower(ahead, foot->landing_in);
    }
    return step->travel * (ahead / now->seconds);
}

// How much further than `spot` the foot may go from `place`, where the clips put it down.
static double leeway(const stride *step, aki_flat place, aki_spot spot) {
    const aki_probe *probe = &step->foot->probe;
    return step->now->planter->settings.max_shift * probe->leg_length -
           aki_flat_length(spot.point - place);
}

// Stays on the tread that it holds, unless that is too far from `place`.
static bool keep_foothold(const stride *step, aki_flat place, aki_spot *hold) {
    const aki_foot_state *state = step->state;
    const aki_probe *probe = &step->foot->probe;
    // A foot that is sliding anyway may as well slide back to its place.
    double aside = aki_higher(aki_flat_length(state->aside) - step->distance, 0);
    aki_spot held, wanted;
    if (state->holding == 0 ||
        !aki_find_ground(probe, place + aki_flat_at_most(state->aside, aside), &wanted) ||
        !(probe->is_calm || aki_find_ground(probe, state->foothold, &held))) {
        return false;
    }
    *hold = probe->is_calm ? wanted : aki_keep_to_tread(probe, held, wanted);
    return leeway(step, place, *hold) >= -1e-6 * probe->leg_length;
}

static bool choose_foothold(const stride *step, aki_flat place, aki_spot *hold) {
    const aki_probe *probe = &step->foot->probe;
    if (!aki_find_ground(probe, place, hold)) {
        return false;
    }
    if (!probe->is_calm) {
        aki_spot better = aki_choose_tread(probe, *hold, step->foot->toe);
        *hold = leeway(step, place, better) >= 0 ? better : *hold;
    }
    return true;
}

// Takes the heel and then the toes out of a riser. A leg that is folded tight keeps its foot ahead,
// since it has no room to draw it back under the hip.
static aki_spot fit_on_tread(const stride *step, aki_flat place, aki_spot hold) {
    const aki_foot *foot = step->foot;
    const aki_probe *probe = &foot->probe;
    double room = foot->below_hip + foot->lift + step->now->hips - hold.level;
    double part = step->now->fresh ? 1 : aki_clamp01(room / (TIGHT_FOLD * probe->leg_length) - 1);
    hold = aki_back_off(probe, hold, foot->toe * -HEEL, leeway(step, place, hold));
    return aki_back_off(probe, hold, foot->toe, part * leeway(step, place, hold));
}

// Across the foot, and along it to just short of the toes, which may touch a riser.
static aki_flat measure_slope(const stride *step, aki_spot spot) {
    const aki_probe *probe = &step->foot->probe;
    aki_four back = step->now->frames->axes[2]; // the model's
    double toe = aki_flat_length(step->foot->toe);
    aki_flat ahead = toe > 0 ? step->foot->toe / toe
                             : aki_flat_direction((aki_flat){back[0], back[2]}, (aki_flat){1, 0});
    aki_flat side = {-ahead[1], ahead[0]};
    double width = SOLE_WIDTH * probe->leg_length;
    aki_flat runs = {aki_higher(0.9 * toe, width), step->now->is_mirrored ? -width : width};
    aki_flat rises = {aki_find_rise(probe, spot, ahead * runs[0]),
                      aki_find_rise(probe, spot, side * runs[1])};
    aki_flat slopes = rises / runs;
    return ahead * slopes[0] + side * slopes[1];
}

// A planted foot goes with its foothold at once, and catches up with a new one.
static void stand(const stride *step, aki_spot hold, bool stayed) {
    aki_foot_state *state = step->state;
    double lag = stayed ? state->lag : state->level - hold.level;
    state->lag = lag - aki_clamp(lag, -step->most, step->most);
    state->level = hold.level + state->lag;
    state->shift += aki_flat_at_most(state->aside - state->shift, step->most);
}

// A lifted foot rises early for what lies ahead, and is over its foothold by the time that it
// lands.
static void swing(const stride *step, aki_flat ahead, bool has_under) {
    aki_foot_state *state = step->state;
    const aki_foot *foot = step->foot;
    double part = 1 - aki_decay(2 * step->change);
    double wanted = foot->landing - aki_flat_dot(state->slope, ahead);
    aki_flat shift = AKI_NO_WAY;
    if (state->holding != 0) {
        part = aki_higher(part, step->now->seconds / (step->now->seconds + foot->landing_in));
        shift = state->aside;
    } else if (has_under) {
        wanted = foot->under.level + aki_higher(wanted - foot->under.level, 0) * foot->airborne;
    }
    state->shift += aki_flat_at_most((shift - state->shift) * part, step->most);
    state->level += aki_clamp((wanted - state->level) * part, -step->most, step->most);
}

// No point at which the foot will probe the ground is further than this from the model.
static double furthest_probe(const stride *step, aki_flat ahead) {
    const aki_foot_state *state = step->state;
    const aki_foot *foot = step->foot;
    double moved = aki_flat_bound(foot->joint.point) + aki_flat_bound(ahead) +
                   aki_flat_bound(state->shift) + aki_flat_bound(state->aside);
    return aki_higher(moved + aki_flat_bound(foot->toe) + SOLE_WIDTH * foot->probe.leg_length,
                      state->holding * aki_flat_bound(state->foothold));
}

static void follow(const stride *step) {
    const aki_planter_settings *settings = &step->now->planter->settings;
    aki_foot_state *state = step->state;
    aki_foot *foot = step->foot;
    const aki_probe *probe = &foot->probe;
    bool planted = foot->airborne == 0;
    aki_flat ahead = predict_landing(step);
    aki_flat place = foot->joint.point + ahead;
    foot->probe.is_calm = furthest_probe(step, ahead) < probe->floor->calm;
    bool settling = planted || foot->landing_in < settings->look_ahead;

    bool has_under = aki_find_ground(probe, foot->joint.point + state->shift, &foot->under);
    aki_spot hold = foot->under;
    bool kept = settling && keep_foothold(step, place, &hold);
    bool has_hold = kept || ((has_under || !planted) && choose_foothold(step, place, &hold));
    foot->has_ground = has_under || has_hold;
    state->holding = settling && has_hold;
    if (!foot->has_ground) {
        return;
    }
    hold = has_hold ? hold : foot->under;
    hold = settling && !probe->is_calm ? fit_on_tread(step, place, hold) : hold;
    foot->under = has_under ? foot->under : hold;
    foot->landing = hold.level;
    state->foothold = hold.point;
    state->aside = has_hold ? hold.point - place : state->shift;

    aki_flat slope = measure_slope(step, settling ? hold : foot->under);
    state->slope = slope + (state->slope - slope) *
                               aki_decay(aki_between(3, 1, foot->airborne) * step->change);
    state->level += aki_flat_dot(state->slope, step->travel);
    if (planted) {
        bool stood = state->lift <= settings->planted_height * foot->probe.leg_length;
        stand(step, hold, kept && stood);
    } else {
        swing(step, ahead, has_under);
    }
}

void aki_follow_ground(const aki_planter_moment *now, aki_foot_state *state, aki_foot *foot) {
    double smoothing = now->planter->settings.plant_smoothing;
    double change = !now->fresh && smoothing > 0 ? now->seconds / smoothing : (double)INFINITY;
    stride step = {.now = now, .state = state, .foot = foot, .change = INFINITY, .most = INFINITY};
    if (!now->fresh) {
        step.travel = foot->joint.point - state->animated;
        step.distance = aki_flat_length(step.travel);
    }
    if (state->footing > 0) {
        step.change = change;
        step.most = CATCH_UP * foot->probe.leg_length * change + step.distance +
                    fabs(foot->lift - state->lift);
    }
    follow(&step);
    state->footing = aki_clamp(state->footing + (foot->has_ground ? change : -change), 0, 1);
    state->animated = foot->joint.point;
    state->lift = foot->lift;
}

// Placing it --------------------------------------------------------------------------------------

// The gradient that the sole takes. It lasts through a stride, and fades only on a foot held high.
static aki_flat tilt_of(const aki_planter *planter, const aki_foot_state *state,
                        const aki_foot *foot) {
    const aki_planter_settings *settings = &planter->settings;
    double high =
        foot->airborne < 1 ? 0 : foot->lift / foot->probe.leg_length - settings->airborne_height;
    return aki_flat_at_most(state->slope, planter->steepest) *
           (aki_clamp01(1 - 2 * high) * state->footing);
}

// The move that gets a lifted foot out of the ground, where the look-ahead was not enough. It lets
// the foot down gradually once it is past an edge.
static aki_foot_move clear_ground(const aki_planter_moment *now, aki_foot_state *state,
                                  const aki_foot *foot, double level) {
    aki_spot under;
    aki_foot_move move = {AKI_NO_WAY, 0};
    double smoothing = now->planter->settings.plant_smoothing;
    double most = smoothing > 0 ? CATCH_UP * foot->probe.leg_length * now->seconds / smoothing
                                : (double)INFINITY;
    double rise = aki_higher(state->clearance - most, 0);
    if (foot->airborne > 0 &&
        aki_find_ground(&foot->probe, foot->joint.point + state->shift, &under)) {
        move = aki_clear_toes(&foot->probe, under, foot->toe,
                              level + foot->toe_lift + aki_flat_dot(foot->tilt, foot->toe));
        double heel = aki_lower(under.level - level - foot->lift, state->clearance + most);
        rise = aki_higher(rise, aki_higher(heel, move.rise));
    }
    state->clearance = rise;
    double part = aki_lower(4 * foot->airborne, 1);
    return (aki_foot_move){move.way * part, rise * part};
}

void aki_place_foot(const aki_planter_moment *now, aki_foot_state *state, aki_foot *foot,
                    double hips, aki_limb_goal *goal) {
    foot->tilt = tilt_of(now->planter, state, foot);

    // A lifted foot goes with the hips, unless that would drag it through the ground.
    double grip = aki_foot_grip(foot);
    double level = aki_higher(aki_between(hips, state->level, grip), state->level - foot->spare);
    aki_foot_move move = clear_ground(now, state, foot, level);
    move.way += state->shift;
    move.rise += level - hips;
    double weight = grip;
    if (grip < 1) {
        double distance = sqrt(aki_flat_squared(move.way) + move.rise * move.rise);
        weight = aki_higher(grip, aki_lower(distance / (FULL_GRIP * foot->probe.leg_length), 1));
    }
    double beyond = weight > 0 ? 1 / weight : 0;
    *goal = (aki_limb_goal){
        .position = aki_floor_to_world(&now->floor, foot->joint.point + move.way * beyond,
                                       foot->joint.level + hips + move.rise * beyond),
        .weight = weight * state->footing,
        .carried = aki_times(now->floor.up, hips),
    };
}
