// A foot planter's step: measure the pose, follow the ground, move the hips, then place the feet.
#include "solve/planter.h"

#include "base/maths.h"
#include "base/memory.h"

#include <string.h>

// The floor turns with the model only as far as it must to stay level with it, so what a foot
// remembers stays true when the model turns.
static void stand_on_floor(aki_planter_moment *now, const aki_frame *model, aki_vec axis,
                           aki_leg_frame *on_floor) {
    const aki_vec *axes = model->axes;
    double floor_height = now->planter->settings.floor;
    aki_vec up = now->scale != 1 ? aki_direction(axes[1], (aki_vec){0, 1, 0}) : axes[1];
    aki_lay_floor(&now->floor, &now->planter->ground,
                  aki_add(model->position, aki_times(axes[1], floor_height)), up, axis);
    aki_flat x = aki_along_floor(&now->floor, axes[0]);
    aki_flat z = aki_along_floor(&now->floor, axes[2]);
    *on_floor = (aki_leg_frame){
        {{(float)x[0], 0, (float)x[1]}, {0, (float)now->scale, 0}, {(float)z[0], 0, (float)z[1]}},
        {0, (float)(-floor_height * now->scale), 0}};
    now->is_mirrored = x[0] * z[1] < x[1] * z[0];
}

// How far the model rose beyond its steady climb, as when it is put on the next stair. The body
// must not share such a jolt, but it should share a ramp or a lift.
static double measure_jolt(const aki_planter_moment *now, aki_planter_memory *memory,
                           aki_vec travel) {
    double rise = now->fresh ? 0 : aki_dot(travel, now->floor.up);
    double expected = memory->climb * now->seconds;
    if (now->seconds > 0) {
        memory->climb = rise / now->seconds;
    }
    return rise - aki_clamp(expected, aki_lower(rise, 0), aki_higher(rise, 0));
}

static void measure_foot(const aki_planter_moment *now, uint32_t index, aki_foot *foot) {
    const aki_planter *planter = now->planter;
    const aki_planter_settings *settings = &planter->settings;
    const aki_foot_shape *shape = &planter->shapes[index];
    const ak_skeleton *skeleton = planter->modifier.skeleton;
    aki_limb limb = planter->modifier.limbs[index];
    aki_leg_shape leg = aki_measure_leg(skeleton, now->frames, limb);
    aki_four toe =
        aki_leg_vector_out(aki_leg_frame_of(skeleton, now->frames, (int32_t)limb.effector),
                           (float)shape->toe.x, (float)shape->toe.y, (float)shape->toe.z);
    foot->probe = (aki_probe){
        .floor = &now->floor,
        .top = settings->ray_height * leg.length,
        .bottom = -settings->max_drop * leg.length,
        .leg_length = leg.length,
    };
    foot->joint = (aki_spot){{leg.foot.x, leg.foot.z}, leg.foot.y};
    foot->to_hip = (aki_flat){leg.root.x, leg.root.z} - foot->joint.point;
    foot->below_hip = leg.root.y - leg.foot.y;
    foot->toe = (aki_flat){toe[0], toe[2]};
    foot->lift = leg.foot.y - (shape->height - settings->floor) * now->scale;
    // Toes that seem to be under the clips' floor are bent along it.
    foot->toe_lift =
        aki_higher(aki_dot(shape->toe, shape->toe) > 0 ? leg.foot.y + toe[1] : foot->lift, 0);
    double planted = settings->planted_height * leg.length;
    foot->spare = aki_higher(aki_lower(foot->lift, foot->toe_lift) - planted, 0);
    double span = settings->airborne_height * leg.length - planted;
    foot->airborne = aki_clamp01((foot->lift - planted) / span);
    foot->under = (aki_spot){AKI_NO_WAY, 0};
    foot->landing = 0;
}

// Returns the longest leg's length, or 0 if the model or a leg has no size.
static double measure_feet(const aki_planter_moment *now, aki_foot *feet) {
    double longest = 0;
    bool usable = now->scale > 0;
    for (uint32_t i = 0; i < now->planter->modifier.limb_count; i++) {
        measure_foot(now, i, &feet[i]);
        double length = feet[i].probe.leg_length;
        usable = usable && length > 0 && length < INFINITY;
        longest = aki_higher(longest, length);
    }
    return usable ? longest : 0;
}

// What a foot remembers stays where it is in the world, while the floor goes by `way`, rises by
// `jolt`, and tilts so that its last up leans by `lean`.
static void leave_behind(aki_foot_state *state, const aki_foot *foot, aki_flat way, aki_flat lean,
                         double jolt) {
    double last_level = foot->joint.level - foot->lift + state->lift;
    aki_flat move = lean * last_level - way;
    state->animated += move;
    state->foothold += move;
    state->level -= state->footing > 0 ? jolt : 0;
}

void aki_planter_step(const ak_modifier *modifier, const aki_modifier_input *input) {
    const aki_planter *planter = (const aki_planter *)modifier;
    aki_planter_memory *memory = (aki_planter_memory *)(input->state + modifier->applied_count);
    aki_limb_goal *goals = input->scratch;
    aki_foot *feet = (aki_foot *)(goals + modifier->limb_count);
    aki_leg_frame *frames = aki_at(input->scratch, aki_planter_frames_start(modifier->limb_count));
    bool moves_hips = planter->settings.hips >= 0;
    aki_planter_moment now;
    now.planter = planter;
    now.scale = aki_length(input->model.axes[1]);
    now.seconds = ak_to_seconds(input->dt);
    now.frames = frames;
    stand_on_floor(&now, &input->model, aki_vec_from_floats(memory->axis), frames);
    aki_find_leg_frames(input->posture, modifier->step_mask, frames);
    double longest = measure_feet(&now, feet);
    aki_vec travel = aki_sub(now.floor.origin, memory->origin);
    aki_flat way = aki_along_floor(&now.floor, travel);
    aki_vec last_up = aki_vec_from_floats(memory->up);
    now.fresh =
        aki_dot(last_up, last_up) == 0 || aki_is_teleport(aki_length(travel), now.seconds, longest);
    now.speed = !now.fresh && now.seconds > 0 ? aki_flat_length(way) / now.seconds : 0;
    if (now.fresh || longest == 0) {
        memset(input->state, 0, modifier->state_count * sizeof(double));
    }
    if (longest == 0) {
        memset(goals, 0, modifier->limb_count * sizeof *goals);
        return;
    }

    memory->origin = now.floor.origin;
    aki_keep_floats(now.floor.up, memory->up);
    aki_keep_floats(now.floor.axes[0], memory->axis);
    double jolt = measure_jolt(&now, memory, travel);
    if (moves_hips) {
        memory->hips = aki_clamp(memory->hips - jolt, -planter->settings.max_drop * longest,
                                 planter->settings.ray_height * longest);
    }
    now.hips = memory->hips;
    aki_flat lean = aki_along_floor(&now.floor, last_up);
    for (uint32_t i = 0; i < modifier->limb_count; i++) {
        leave_behind(&memory->feet[i], &feet[i], way, lean, jolt);
        aki_follow_ground(&now, &memory->feet[i], &feet[i]);
    }
    if (moves_hips) {
        memory->hips = aki_move_hips(&now, memory, feet);
    }
    for (uint32_t i = 0; i < modifier->limb_count; i++) {
        aki_place_foot(&now, &memory->feet[i], &feet[i], memory->hips, &goals[i]);
    }
    aki_keep_outcome(&now, memory->hips, feet, (aki_planter_outcome *)input->state);
}
