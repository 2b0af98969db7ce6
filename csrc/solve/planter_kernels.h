// A foot planter's step: measure the pose, follow the ground, move the hips, then place the feet.
// Include a lane type first.
#pragma once

#include "solve/foot_kernels.h"
#include "solve/hips_kernels.h"
#include "solve/lane_legs.h"

#include <string.h>

// Spare lanes read the first model, with no scale, and so do not act.
typedef struct planted_models {
    const aki_planter *planter;
    const aki_modifier_input *inputs;
    uint32_t count;
    aki_local_pose *poses[LANES];
    float *states[LANES];
    lane_ground ground;
    lane_foot *feet;
    leg_frames legs; // on the floor, with levels along Y
} planted_models;

_Static_assert(sizeof(frame) <= AKI_LANES_A_FRAME * AKI_WIDEST_LANE, "the scratch has room");

// How a model stands on its floor, and how that has moved since the last step.
typedef struct floor_move {
    flat x_axis, z_axis; // the model's
    lane scale;          // of the model, upward
    flat way;
    lane rise;
    flat lean;     // of the last up
    lane has_past; // above 0 if there was a last step
    lane climb, hips;
} floor_move;

// The state ---------------------------------------------------------------------------------------

static inline aki_planter_memory *memory_in(const planted_models *models, uint32_t i) {
    return (aki_planter_memory *)(models->inputs[i].state +
                                  models->planter->modifier.applied_count);
}

// What the state may hold. A NaN's bits differ between machines, and a number that has decayed
// almost to nothing is slow to compute with.
static inline lane storable(lane number) {
    lane size = magnitude(number);
    return where((size > 1e-15F) & (size < (float)AK_MAX_MAGNITUDE), number, ZERO);
}

static inline void load_state(const planted_models *models, uint32_t index, test fresh) {
    size_t offset = (size_t)(memory_in(models, 0)->feet[index] - models->states[0]);
    lane *numbers = models->feet[index].state.numbers;
    for (size_t at = 0; at < AKI_FOOT_NUMBERS; at += 4) {
        lane_load_across((const void *const *)models->states, offset + at, numbers + at);
    }
    for (uint32_t at = 0; any(fresh) && at < AKI_FOOT_NUMBERS; at++) {
        numbers[at] = where(fresh, ZERO, numbers[at]);
    }
}

// Writes four numbers to each model's state, where the first has `in_first`. That one goes last,
// over what the spare lanes wrote.
static inline void save_four(const planted_models *models, const float *in_first,
                             const lane numbers[4]) {
    ptrdiff_t offset = in_first - models->states[0];
    const lane kept[] = {storable(numbers[0]), storable(numbers[1]), storable(numbers[2]),
                         storable(numbers[3])};
    float quads[4 * AKI_BLOCK];
    lane_store_quads(quads, kept);
    for (uint32_t i = LANES; i-- > 0;) {
        memcpy(models->states[i] + offset, quads + aki_quad_place(i), sizeof(float[4]));
    }
}

static inline void save_state(const planted_models *models, uint32_t index) {
    for (size_t at = 0; at < AKI_FOOT_NUMBERS; at += 4) {
        save_four(models, memory_in(models, 0)->feet[index] + at,
                  models->feet[index].state.numbers + at);
    }
}

// Measuring ---------------------------------------------------------------------------------------

static inline void keep_vec(aki_vec v, float kept[3]) {
    kept[0] = (float)v.x;
    kept[1] = (float)v.y;
    kept[2] = (float)v.z;
}

// In doubles, since the world may be large. The floor turns with the model only as far as it must
// to stay level with it, so what a foot remembers stays true when the model turns.
static inline void move_floor(planted_models *models, uint32_t i, floor_move *move) {
    const aki_frame *model = &models->inputs[i].model;
    aki_planter_memory *memory = memory_in(models, i);
    aki_floor *floor = &models->ground.floors[i];
    aki_vec up = model->axes[1];
    aki_vec origin = aki_add(model->position, aki_times(up, models->planter->settings.floor));
    double scale = aki_length(up);
    up = scale != 1 ? aki_direction(up, (aki_vec){0, 1, 0}) : up;
    aki_lay_floor(floor, &models->planter->ground, origin, up, aki_vec_from_floats(memory->axis));
    place_on_grid(&models->ground, i);

    aki_vec travel = aki_sub(origin, memory->origin);
    aki_vec last_up = aki_vec_from_floats(memory->up);
    put_flat(&move->x_axis, i, aki_along_floor(floor, model->axes[0]));
    put_flat(&move->z_axis, i, aki_along_floor(floor, model->axes[2]));
    put_flat(&move->way, i, aki_along_floor(floor, travel));
    put_flat(&move->lean, i, aki_along_floor(floor, last_up));
    IN_LANE(move->scale, i) = (float)scale;
    IN_LANE(move->rise, i) = (float)aki_dot(travel, up);
    IN_LANE(move->has_past, i) = (float)aki_dot(last_up, last_up);
    IN_LANE(move->climb, i) = memory->climb;
    IN_LANE(move->hips, i) = memory->hips;

    memory->origin = origin;
    keep_vec(up, memory->up);
    keep_vec(floor->axes[0], memory->axis);
}

static inline void move_floors(planted_models *models, floor_move *move) {
    *move = (floor_move){.scale = ZERO};
    begin_ground(&models->ground, models->planter->ground.field);
    for (uint32_t i = 0; i < LANES; i++) {
        const aki_modifier_input *input = &models->inputs[i < models->count ? i : 0];
        models->poses[i] = input->posture.pose;
        models->states[i] = (float *)input->state;
    }
    for (uint32_t i = 0; i < models->count; i++) {
        move_floor(models, i, move);
    }
}

static inline void place_on_floor(const planted_models *models, const floor_move *move) {
    models->legs.frames[0] =
        (frame){{{move->x_axis.x, ZERO, move->x_axis.z},
                 {ZERO, move->scale, ZERO},
                 {move->z_axis.x, ZERO, move->z_axis.z}},
                {ZERO, (float)-models->planter->settings.floor * move->scale, ZERO}};
    place_legs(models->legs, models->poses, models->planter->modifier.step_mask);
}

static inline void measure_foot(const planted_models *models, uint32_t index, lane scale) {
    const aki_planter_settings *settings = &models->planter->settings;
    const aki_foot_shape *shape = &models->planter->shapes[index];
    const aki_limb *limb = &models->planter->modifier.limbs[index];
    const frame *ankle = frame_at(models->legs, limb->effector);
    vec to_hip = sub(frame_at(models->legs, limb->root)->position, ankle->position);
    vec toe = vector_out(ankle, splat_vec(shape->toe));
    lane length = length_of_leg(models->legs, limb);
    lane_foot *foot = &models->feet[index];
    foot->probe = (lane_probe){
        .ground = &models->ground,
        .top = settings->ray_height * length,
        .bottom = -settings->max_drop * length,
        .leg_length = length,
    };
    foot->joint = (spot){{x_of(ankle->position), z_of(ankle->position)}, y_of(ankle->position)};
    foot->to_hip = (flat){x_of(to_hip), z_of(to_hip)};
    foot->below_hip = y_of(to_hip);
    foot->toe = (flat){x_of(toe), z_of(toe)};
    foot->lift = foot->joint.level - (float)(shape->height - settings->floor) * scale;
    // Toes that seem to be under the clips' floor are bent along it.
    test has_toe = everywhere_if(aki_dot(shape->toe, shape->toe) > 0);
    foot->toe_lift = positive_part(where(has_toe, foot->joint.level + y_of(toe), foot->lift));
    lane planted = settings->planted_height * length;
    foot->spare = positive_part(lane_min(foot->lift, foot->toe_lift) - planted);
    foot->airborne =
        clamp01((foot->lift - planted) / (settings->airborne_height * length - planted));
    foot->grip = smooth01(1.0F - foot->airborne);
}

// Returns the longest leg's length.
static inline lane measure_feet(const planted_models *models, lane scale, test *acts) {
    lane longest = ZERO;
    *acts = scale > 0.0F;
    for (uint32_t i = 0; i < models->planter->modifier.limb_count; i++) {
        measure_foot(models, i, scale);
        lane length = models->feet[i].probe.leg_length;
        *acts &= (length > 0.0F) & (length < INFINITY);
        longest = lane_max(longest, length);
    }
    return longest;
}

// Returns how far the model rose beyond its steady climb, as when it is put on the next stair. The
// body must not share such a jolt, but it should share a ramp or a lift.
static inline lane begin_moment(const planted_models *models, floor_move *move, moment *now) {
    const aki_planter_settings *settings = now->settings = &models->planter->settings;
    double seconds = ak_to_seconds(models->inputs->dt);
    now->seconds = (float)seconds;
    now->per_second = seconds > 0 ? 1 / now->seconds : 0;
    now->change =
        settings->plant_smoothing > 0 ? now->seconds / settings->plant_smoothing : INFINITY;

    lane longest = measure_feet(models, move->scale, &now->acts);
    lane distance = lane_sqrt(flat_squared(move->way) + move->rise * move->rise);
    now->fresh = (move->has_past == 0.0F) | (distance > longest * (float)aki_longest_move(seconds));
    now->is_mirrored = move->x_axis.x * move->z_axis.z < move->x_axis.z * move->z_axis.x;
    now->back = move->z_axis;
    now->speed = where(now->fresh, ZERO, flat_length(move->way) * now->per_second);

    lane rise = where(now->fresh, ZERO, move->rise);
    lane jolt = rise - clamp(move->climb * now->seconds, lane_min(rise, ZERO), positive_part(rise));
    move->climb =
        where(now->fresh | everywhere_if(seconds > 0), rise * now->per_second, move->climb);
    lane hips =
        clamp(move->hips - jolt, -settings->max_drop * longest, settings->ray_height * longest);
    now->hips = where(now->fresh | everywhere_if(settings->hips < 0), ZERO, hips);
    return jolt;
}

// What a foot remembers stays where it is in the world, while the floor moves and tilts.
static inline void leave_behind(lane_foot *foot, const floor_move *move, lane jolt) {
    foot_state *state = &foot->state;
    lane last_level = foot->joint.level - foot->lift + state->lift;
    flat way = flat_sub(flat_times(move->lean, last_level), move->way);
    state->animated = flat_add(state->animated, way);
    state->foothold = flat_add(state->foothold, way);
    state->level -= where(state->footing > 0.0F, jolt, ZERO);
}

// The outcome -------------------------------------------------------------------------------------

// How far each of a frame's axes goes along X, Y and Z.
static inline void find_rows(const frame *space, vec rows[3]) {
    const vec *axes = space->axes;
    rows[0] = (vec){x_of(axes[0]), x_of(axes[1]), x_of(axes[2])};
    rows[1] = (vec){y_of(axes[0]), y_of(axes[1]), y_of(axes[2])};
    rows[2] = (vec){z_of(axes[0]), z_of(axes[1]), z_of(axes[2])};
}

// Upward is the one way that changes neither X nor Z.
static inline vec rise_in(const frame *parent, lane level) {
    vec rows[3];
    find_rows(parent, rows);
    vec up = cross(rows[2], rows[0]);
    return times(up, level / dot(up, rows[1]));
}

// Directions, unlike rotations, pass through any scale or mirror above the foot.
static inline quat tilt_in(const frame *shin, flat gradient) {
    vec rows[3];
    find_rows(shin, rows);
    return turn_between(rows[1],
                        sub(rows[1], add(times(rows[0], gradient.x), times(rows[2], gradient.z))));
}

static inline aki_planter_outcome *first_outcome(const planted_models *models) {
    return (aki_planter_outcome *)models->states[0];
}

static inline void save_hips(const planted_models *models, lane hips, lane climb) {
    vec shift = rise_in(frame_above(models->legs, models->planter->modifier.limb_carrier), hips);
    save_four(models, first_outcome(models)->shift,
              (lane[]){x_of(shift), y_of(shift), z_of(shift), ZERO});
    hips = storable(hips);
    climb = storable(climb);
    for (uint32_t i = 0; i < models->count; i++) {
        memory_in(models, i)->hips = IN_LANE(hips, i);
        memory_in(models, i)->climb = IN_LANE(climb, i);
    }
}

static inline void save_goal(const planted_models *models, uint32_t index, foot_goal goal) {
    uint32_t joint = models->planter->modifier.limbs[index].effector;
    quat tilt = tilt_in(frame_above(models->legs, joint), goal.tilt);
    save_four(models, first_outcome(models)->tilts[index],
              (lane[]){x_of(tilt.v), y_of(tilt.v), z_of(tilt.v), tilt.w});
    for (uint32_t i = 0; i < models->count; i++) {
        const aki_floor *floor = &models->ground.floors[i];
        aki_spot place = spot_in(&goal.joint, i);
        models->inputs[i].goals[index] = (aki_limb_goal){
            .position = aki_floor_to_world(floor, place.point, place.level),
            .weight = IN_LANE(goal.weight, i),
            .carried = aki_times(floor->up, memory_in(models, i)->hips),
        };
    }
}

static inline void step_models(planted_models *models) {
    const ak_modifier *modifier = &models->planter->modifier;
    uint32_t foot_count = modifier->limb_count;
    floor_move move;
    moment now;
    move_floors(models, &move);
    place_on_floor(models, &move);
    lane jolt = begin_moment(models, &move, &now);
    for (uint32_t i = 0; i < foot_count; i++) {
        load_state(models, i, now.fresh);
        leave_behind(&models->feet[i], &move, jolt);
        follow_ground(&now, &models->feet[i]);
    }
    lane hips = now.settings->hips >= 0 ? move_hips(&now, models->feet, foot_count) : ZERO;
    save_hips(models, hips, move.climb);
    for (uint32_t i = 0; i < foot_count; i++) {
        save_goal(models, i, place_foot(&now, &models->feet[i], hips));
        save_state(models, i);
    }
    EACH_LANE_WHERE (i, unless(now.acts)) {
        if (i < models->count) {
            memset(models->inputs[i].state, 0, modifier->state_count * sizeof(double));
            memset(models->inputs[i].goals, 0, foot_count * sizeof(aki_limb_goal));
        }
    }
}

// Flattened, since a call would pass its lanes through memory.
__attribute__((flatten)) static void
step_planters(const ak_modifier *planter, const aki_modifier_input inputs[], uint32_t count) {
    planted_models models;
    models.planter = (const aki_planter *)planter;
    models.legs = (leg_frames){planter->skeleton, inputs->scratch};
    models.feet = (lane_foot *)(models.legs.frames + 1 + planter->skeleton->joint_count);
    models.inputs = inputs;
    models.count = count;
    step_models(&models);
}
