// Making a foot planter.
#include "base/error.h"
#include "base/maths.h"
#include "base/sized.h"
#include "solve/knee.h"
#include "solve/planter.h"

// A toe joint is at the ball of the foot, and the tip is this much further from the ankle.
#define TIP_OVER_BALL 1.5

// In leg lengths. No foot is taken to be shorter, since some rigs put the toe joint near the ankle.
#define USUAL_FOOT 0.25

static const ak_foot_planter_def defaults = {
    .move_hips = true,
    .ray_height = 1,
    .max_drop = 1,
    .planted_height = 0.04,
    .airborne_height = 0.2,
    .look_ahead = 3 * AK_SECOND / 20,
    .plant_smoothing = AK_SECOND / 10,
    .height_rate = 6,
    .max_tilt = 0.8,
    .max_shift = 0.35,
};

void ak_foot_planter_def_init(ak_foot_planter_def *def, size_t size) {
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

static bool check_def(ak_error *error, const ak_foot_planter_def *def) {
    const double most = (double)AK_MAX_MAGNITUDE;
    if (def->ground == NULL && def->height_field == NULL) {
        return aki_check_pointer(error, "ground", NULL);
    }
    if (def->ground != NULL && def->height_field != NULL) {
        aki_describe(error, AK_ERROR_ARGUMENT, "give either ground or height_field, not both");
        return false;
    }
    for (int axis = 0; def->toe != NULL && axis < 2; axis++) {
        if (!aki_check_range(error, "toe", def->toe[axis], -most, most)) {
            return false;
        }
    }
    return aki_check_pointer(error, "skeleton", def->skeleton) &&
           aki_check_leg_count(error, "feet", def->feet, def->foot_count) &&
           aki_check_range(error, "floor", def->floor, -most, most) &&
           aki_check_range(error, "ray_height", def->ray_height, 0, 1000) &&
           aki_check_range(error, "max_drop", def->max_drop, 0, 1000) &&
           aki_check_range(error, "planted_height", def->planted_height, 0, 1000) &&
           aki_check_range(error, "airborne_height", def->airborne_height, def->planted_height,
                           1000) &&
           aki_check_duration(error, "look_ahead", def->look_ahead) &&
           aki_check_duration(error, "plant_smoothing", def->plant_smoothing) &&
           aki_check_range(error, "height_rate", def->height_rate, 0, 1e6) &&
           aki_check_range(error, "max_tilt", def->max_tilt, 0, 1.5) &&
           aki_check_range(error, "max_shift", def->max_shift, 0, 1);
}

static bool carries_legs(const ak_modifier *modifier, uint32_t joint) {
    for (uint32_t i = 0; i < modifier->limb_count; i++) {
        const aki_limb *limb = &modifier->limbs[i];
        if (!aki_joint_is_within(modifier->skeleton, limb->root, joint)) {
            return false;
        }
    }
    return true;
}

static bool find_hips(ak_error *error, const char *name, const ak_modifier *modifier,
                      int64_t *hips) {
    const ak_skeleton *skeleton = modifier->skeleton;
    if (name == NULL) {
        *hips = skeleton->parents[modifier->limbs[0].root];
        while (*hips >= 0 && !carries_legs(modifier, (uint32_t)*hips)) {
            *hips = skeleton->parents[*hips];
        }
        return true;
    }
    uint32_t joint;
    if (!aki_find_joint(error, skeleton, "hips", name, &joint)) {
        return false;
    }
    if (!carries_legs(modifier, joint)) {
        aki_describe(error, AK_ERROR_ARGUMENT, "the hips, \"%.100s\", must be above every leg",
                     name);
        return false;
    }
    *hips = joint;
    return true;
}

// The way to the tip of the toes in the rest pose, in model space.
static aki_vec find_toe(const ak_skeleton *skeleton, aki_limb limb, const aki_frame *foot) {
    const aki_vec up = {0, 1, 0};
    aki_posture rest = {skeleton, skeleton->rest_pose};
    aki_vec hip = aki_model_frame(rest, (int32_t)limb.root).position;
    aki_vec knee = aki_model_frame(rest, skeleton->parents[limb.effector]).position;
    aki_vec line = aki_sub(foot->position, hip);
    aki_vec ball = aki_find_toes(skeleton, limb.effector, foot, aki_times(up, aki_length(line)));
    if (aki_dot(ball, ball) > 0) {
        return aki_times(ball,
                         aki_max(TIP_OVER_BALL, USUAL_FOOT * aki_length(line) / aki_length(ball)));
    }
    // With nothing to go by, the model faces -Z, as it does for the knee.
    bool straight = aki_angle_between(aki_sub(knee, hip), line) < 1e-3;
    bool has_knee = aki_chain_joint_count(skeleton, limb.root, limb.effector) > 2;
    return (aki_vec){0, 0, straight && has_knee ? -USUAL_FOOT * aki_length(line) : 0};
}

// Where a planted foot's joint is, in model space. Motion capture often rests with its hips at the
// origin and its legs under the floor, so such a foot is stood on its toe joint. A rig of parts
// plays where it rests, wherever that is.
static double standing_height(const ak_foot_planter_def *def, aki_limb limb, aki_vec foot) {
    const ak_skeleton *skeleton = def->skeleton;
    aki_posture rest = {skeleton, skeleton->rest_pose};
    aki_vec hip = aki_model_frame(rest, (int32_t)limb.root).position;
    if (skeleton->offsets != NULL || foot.y >= def->floor - aki_length(aki_sub(foot, hip)) / 2) {
        return foot.y;
    }
    double sole = foot.y;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        if (skeleton->parents[joint] == (int32_t)limb.effector) {
            sole = aki_min(sole, aki_model_frame(rest, (int32_t)joint).position.y);
        }
    }
    return def->floor + foot.y - sole;
}

static aki_foot_shape measure_shape(const ak_foot_planter_def *def, aki_limb limb) {
    aki_posture rest = {def->skeleton, def->skeleton->rest_pose};
    aki_frame foot = aki_model_frame(rest, (int32_t)limb.effector);
    aki_vec toe = def->toe != NULL ? limb.toes : find_toe(def->skeleton, limb, &foot);
    aki_foot_shape shape = {.height = standing_height(def, limb, foot.position)};
    aki_frame to_foot;
    if (aki_dot(toe, toe) > 0 && aki_frame_invert(&foot, &to_foot)) {
        toe.y = def->floor - shape.height;
        shape.toe = aki_vector_out(&to_foot, toe);
    }
    return shape;
}

// The planter's block ends with the feet's shapes, their limbs, the joints that it writes, and
// the mask of those that its step reads.
static bool find_joints(ak_error *error, const ak_foot_planter_def *def, aki_planter *planter) {
    ak_modifier *modifier = &planter->modifier;
    aki_limb *limbs = (aki_limb *)(planter->shapes + def->foot_count);
    uint32_t *joints = (uint32_t *)(limbs + def->foot_count);
    modifier->limbs = limbs;
    modifier->joints = joints;
    modifier->limb_count = modifier->joint_count = def->foot_count;
    for (uint32_t i = 0; i < def->foot_count; i++) {
        if (!aki_find_leg(error, def->skeleton, def->feet[i], limbs, i)) {
            return false;
        }
        joints[i] = limbs[i].effector;
        if (def->toe != NULL) {
            limbs[i].toes = (aki_vec){def->toe[0], 0, def->toe[1]};
        }
        planter->shapes[i] = measure_shape(def, limbs[i]);
    }
    float *mask = (float *)(joints + def->foot_count + 1);
    aki_mask_legs(def->skeleton, limbs, def->foot_count, mask);
    modifier->step_mask = mask;
    int64_t hips = -1;
    if (!find_hips(error, def->hips, modifier, &hips)) {
        return false;
    }
    if (def->move_hips && hips >= 0) {
        planter->settings.hips = (int32_t)hips;
        joints[modifier->joint_count++] = (uint32_t)hips;
    }
    return true;
}

static void step_together(const ak_modifier *modifier, const aki_solvers *solvers,
                          const aki_modifier_input inputs[], uint32_t count) {
    for (uint32_t first = 0, taken; first < count; first += taken) {
        taken = count - first;
        const aki_solvers *fitting = aki_fit_solvers(solvers, &taken);
        fitting->step_planters(modifier, inputs + first, taken);
    }
}

static void finalize(aki_object *object) {
    aki_release(((aki_planter *)object)->ground.field);
    aki_modifier_finalize(object);
}

ak_modifier *ak_foot_planter_create(const ak_foot_planter_def *def, ak_error *error) {
    ak_foot_planter_def given = defaults;
    if (!aki_sized_read(error, "ak_foot_planter_def", &given, sizeof given, def) ||
        !check_def(error, &given)) {
        return NULL;
    }
    size_t count = given.foot_count;
    size_t size = sizeof(aki_planter) + count * (sizeof(aki_foot_shape) + sizeof(aki_limb)) +
                  (count + 1) * sizeof(uint32_t) +
                  given.skeleton->block_count * sizeof(float[AKI_BLOCK]);
    aki_planter *planter =
        aki_modifier_create(error, given.allocator, given.skeleton, "foot planter", size);
    if (planter == NULL) {
        return NULL;
    }
    planter->ground = (aki_ground){aki_retain(given.height_field), given.ground, given.context};
    planter->modifier.object.finalize = finalize;
    double turns = given.max_tilt / AKI_TAU;
    planter->settings = (aki_planter_settings){
        .floor = given.floor,
        .ray_height = (float)given.ray_height,
        .max_drop = (float)given.max_drop,
        .planted_height = (float)given.planted_height,
        .airborne_height = (float)given.airborne_height,
        .look_ahead = (float)ak_to_seconds(given.look_ahead),
        .plant_smoothing = (float)ak_to_seconds(given.plant_smoothing),
        .height_rate = (float)given.height_rate,
        .steepest = (float)(aki_sin_turns(turns) / aki_cos_turns(turns)),
        .max_shift = (float)given.max_shift,
        .hips = -1,
    };
    if (!find_joints(error, &given, planter)) {
        aki_release(planter);
        return NULL;
    }

    ak_modifier *modifier = &planter->modifier;
    size_t outcome_size = sizeof(aki_planter_outcome) + count * sizeof(float[4]);
    size_t memory_size = sizeof(aki_planter_memory) + count * sizeof(float[AKI_FOOT_NUMBERS]);
    modifier->applied_count = (uint32_t)((outcome_size + sizeof(double) - 1) / sizeof(double));
    modifier->state_count = modifier->applied_count + (uint32_t)(memory_size / sizeof(double));
    modifier->scratch_size =
        AKI_WIDEST_LANE *
        (count * AKI_LANES_A_FOOT + (1 + (size_t)given.skeleton->joint_count) * AKI_LANES_A_FRAME);
    modifier->step_together = step_together;
    modifier->calls_host = given.ground != NULL;
    modifier->apply = aki_planter_apply;
    modifier->limb_carrier = planter->settings.hips >= 0 ? (uint32_t)planter->settings.hips : 0;
    aki_modifier_hash(modifier, &planter->settings, sizeof planter->settings);
    aki_modifier_hash(modifier, modifier->limbs, count * sizeof(aki_limb));
    aki_modifier_hash(modifier, planter->shapes, count * sizeof(aki_foot_shape));
    if (given.height_field != NULL) {
        aki_modifier_hash(modifier, &given.height_field->object.hash, sizeof(uint64_t));
    }
    return modifier;
}
