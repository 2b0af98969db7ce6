#include "base/error.h"
#include "base/sized.h"
#include "pose/lanes_scalar.h"
#include "solve/ik.h"
#include "solve/lane_legs.h"
#include "solve/legs.h"

// Lifts start on a grid of the modifier's age, so that the length of a step does not change them.
#define TICK (AK_SECOND / 120)

// Of a longer step, only the end is walked.
#define LONGEST_WALK (30 * AK_SECOND)

typedef struct leg_settings {
    aki_vec offset;
    int64_t has_offset;
    ak_time time_offset;
} leg_settings;

typedef struct gait_settings {
    double lift_height;
    double drift;
    ak_time lift_duration;
    ak_time period;
} gait_settings;

typedef struct spider_legs {
    ak_modifier modifier;
    gait_settings gait;
    uint32_t leg_count;
    aki_limb *limbs;
    leg_settings legs[];
} spider_legs;

// In the world. Flicks up to a day are exact as doubles.
typedef struct leg_state {
    double started;
    aki_vec home;     // where the foot belongs while the model stands still
    aki_vec velocity; // of `home`, smoothed
    aki_vec planted;  // where the foot is, or where it took off
    double lift_left; // in flicks; 0 on the ground
    aki_vec foot;
} leg_state;

// One leg during one step, in which its home moves in a straight line.
typedef struct stride {
    const gait_settings *gait;
    leg_state *state;
    aki_vec velocity;
    double leg_length;
    double most_drift;
} stride;

// Ahead of its home, so that the body passes over the planted foot.
static aki_vec destination(const stride *walk) {
    aki_vec lead = aki_times(walk->state->velocity, ak_to_seconds(walk->gait->lift_duration));
    double length = aki_length(lead);
    if (length > walk->leg_length) {
        lead = aki_times(lead, walk->leg_length / length);
    }
    return aki_add(walk->state->home, lead);
}

static void follow_model(const stride *walk, ak_time span) {
    leg_state *state = walk->state;
    double time_constants = 8 * (double)span / (double)walk->gait->lift_duration;
    double left = time_constants < 40 ? aki_exp(-time_constants) : 0;
    state->home = aki_add(state->home, aki_times(walk->velocity, ak_to_seconds(span)));
    state->velocity = aki_lerp(walk->velocity, state->velocity, left);
}

static void advance(const stride *walk, ak_time span) {
    leg_state *state = walk->state;
    ak_time in_air = span < (ak_time)state->lift_left ? span : (ak_time)state->lift_left;
    if (in_air > 0) {
        follow_model(walk, in_air);
        state->lift_left -= (double)in_air;
        if (state->lift_left == 0) {
            state->planted = destination(walk);
        }
    }
    follow_model(walk, span - in_air);
}

static bool is_turn(const gait_settings *gait, ak_time time) {
    return gait->period == 0 || time % gait->period < gait->lift_duration;
}

// The times are the modifier's age plus the leg's time offset.
static void walk_between(const stride *walk, ak_time from, ak_time to) {
    leg_state *state = walk->state;
    for (ak_time tick = from - from % TICK + TICK; tick <= to; from = tick, tick += TICK) {
        advance(walk, tick - from);
        if (state->lift_left == 0 && is_turn(walk->gait, tick) &&
            aki_length(aki_sub(destination(walk), state->planted)) > walk->most_drift) {
            state->lift_left = (double)walk->gait->lift_duration;
        }
    }
    advance(walk, to - from);
}

static void plant_at(leg_state *state, aki_vec home) {
    *state = (leg_state){.started = 1, .home = home, .planted = home, .foot = home};
}

// In the world.
static aki_vec place_of(const aki_modifier_input *input, const frame *joint) {
    vec way = joint->position;
    return aki_add((aki_vec){x_of(way), y_of(way), z_of(way)}, input->model.position);
}

static void step_leg(const spider_legs *spider, const aki_modifier_input *input, uint32_t index) {
    const leg_settings *leg = &spider->legs[index];
    leg_state *state = (leg_state *)input->state + index;
    const aki_limb *limb = &spider->limbs[index];
    leg_frames legs = {input->posture.skeleton, input->scratch};
    double length = length_of_leg(legs, limb);
    aki_vec root = place_of(input, frame_at(legs, limb->root));
    aki_vec home = leg->has_offset ? aki_add(root, aki_vector_out(&input->model, leg->offset))
                                   : place_of(input, frame_at(legs, limb->effector));
    aki_vec travel = aki_sub(home, state->home);
    double seconds = ak_to_seconds(input->dt);
    if (!isfinite(length + aki_length(home))) {
        *state = (leg_state){0};
        return;
    }
    if (state->started == 0 || aki_length(travel) > length * aki_longest_move(seconds)) {
        plant_at(state, home);
        return;
    }
    if (input->dt == 0) {
        return;
    }

    stride walk = {
        .gait = &spider->gait,
        .state = state,
        .velocity = aki_times(travel, 1 / seconds),
        .leg_length = length,
        .most_drift = spider->gait.drift * aki_length(aki_sub(home, root)),
    };
    ak_time span = input->dt;
    if (span > LONGEST_WALK) {
        span = LONGEST_WALK;
        plant_at(state, aki_sub(home, aki_times(walk.velocity, ak_to_seconds(span))));
    }
    ak_time end = input->age + leg->time_offset;
    walk_between(&walk, end - span, end);
    state->home = home;

    state->foot = state->planted;
    if (state->lift_left > 0) {
        double t = 1 - state->lift_left / (double)spider->gait.lift_duration;
        aki_vec lift = aki_times(input->model.axes[1], 4 * spider->gait.lift_height * t * (1 - t));
        state->foot = aki_add(aki_lerp(state->planted, destination(&walk), t), lift);
    }
}

static void step(const ak_modifier *modifier, const aki_modifier_input *input) {
    const spider_legs *spider = (const spider_legs *)modifier;
    const aki_vec *axes = input->model.axes;
    leg_frames legs = {input->posture.skeleton, input->scratch};
    legs.frames[0] = (frame){{splat_vec(axes[0]), splat_vec(axes[1]), splat_vec(axes[2])}, NOWHERE};
    place_legs(legs, &input->posture.pose, modifier->step_mask);
    for (uint32_t i = 0; i < spider->leg_count; i++) {
        step_leg(spider, input, i);
    }
}

static void apply(const ak_modifier *modifier, const aki_modifier_input *input) {
    const spider_legs *spider = (const spider_legs *)modifier;
    const leg_state *states = (const leg_state *)input->state;
    aki_frame to_model;
    if (!aki_frame_invert(&input->model, &to_model)) {
        return;
    }
    for (uint32_t i = 0; i < spider->leg_count; i++) {
        if (states[i].started != 0) {
            aki_vec foot = aki_point_out(&to_model, states[i].foot);
            aki_bend_leg(input->posture, spider->limbs[i], foot, 1, input->scratch);
        }
    }
}

static const ak_spider_legs_def defaults = {
    .lift_height = 0.5,
    .lift_duration = 2 * AK_SECOND / 5,
    .period = 2 * AK_SECOND,
    .drift = 0.1,
};

void ak_spider_legs_def_init(ak_spider_legs_def *def, size_t size) {
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

static bool check_def(ak_error *error, const ak_spider_legs_def *def) {
    return aki_check_pointer(error, "skeleton", def->skeleton) &&
           aki_check_leg_count(error, "legs", def->legs, def->leg_count) &&
           aki_check_range(error, "lift_height", def->lift_height, 0, (double)AK_MAX_MAGNITUDE) &&
           aki_check_range(error, "lift_duration", ak_to_seconds(def->lift_duration), 0.01,
                           ak_to_seconds(AK_MAX_DURATION)) &&
           aki_check_duration(error, "period", def->period) &&
           aki_check_range(error, "drift", def->drift, 0, 1000);
}

static bool read_leg(ak_error *error, const ak_spider_legs_def *def, uint32_t index,
                     leg_settings *settings) {
    const ak_spider_leg *leg = &def->legs[index];
    const double most = (double)AK_MAX_MAGNITUDE;
    if (leg->offset != NULL) {
        for (int axis = 0; axis < 3; axis++) {
            if (!aki_check_range(error, "a leg's offset", leg->offset[axis], -most, most)) {
                return false;
            }
        }
        settings->offset = aki_vec_from(leg->offset);
        settings->has_offset = 1;
    }
    settings->time_offset = leg->time_offset ? *leg->time_offset : index % 2 * def->period / 2;
    return aki_check_duration(error, "a leg's time_offset", settings->time_offset);
}

// Legs share no joints, so `joints` needs room for no more than the skeleton's.
static void list_joints(spider_legs *spider, uint32_t *joints) {
    ak_modifier *modifier = &spider->modifier;
    modifier->joints = joints;
    for (uint32_t i = 0; i < spider->leg_count; i++) {
        for (uint32_t joint = spider->limbs[i].effector; joint != spider->limbs[i].root;) {
            joint = (uint32_t)modifier->skeleton->parents[joint];
            joints[modifier->joint_count++] = joint;
        }
    }
}

ak_modifier *ak_spider_legs_create(const ak_spider_legs_def *def, ak_error *error) {
    ak_spider_legs_def given = defaults;
    if (!aki_sized_read(error, "ak_spider_legs_def", &given, sizeof given, def) ||
        !check_def(error, &given)) {
        return NULL;
    }
    size_t legs_size = given.leg_count * (sizeof(leg_settings) + sizeof(aki_limb));
    size_t size = sizeof(spider_legs) + legs_size + given.skeleton->joint_count * sizeof(uint32_t) +
                  given.skeleton->block_count * sizeof(float[AKI_BLOCK]);
    spider_legs *spider =
        aki_modifier_create(error, given.allocator, given.skeleton, "spider legs", size);
    if (spider == NULL) {
        return NULL;
    }
    spider->gait =
        (gait_settings){given.lift_height, given.drift, given.lift_duration, given.period};
    spider->leg_count = given.leg_count;
    spider->limbs = (aki_limb *)(spider->legs + given.leg_count);
    for (uint32_t i = 0; i < given.leg_count; i++) {
        if (!aki_find_leg(error, given.skeleton, given.legs[i].chain, spider->limbs, i) ||
            !read_leg(error, &given, i, &spider->legs[i])) {
            aki_release(spider);
            return NULL;
        }
    }
    uint32_t *joints = (uint32_t *)(spider->limbs + given.leg_count);
    float *mask = (float *)(joints + given.skeleton->joint_count);
    list_joints(spider, joints);
    aki_mask_legs(given.skeleton, spider->limbs, given.leg_count, mask);

    ak_modifier *modifier = &spider->modifier;
    modifier->state_count = given.leg_count * (uint32_t)(sizeof(leg_state) / sizeof(double));
    modifier->scratch_size = aki_ik_scratch_size(given.skeleton) +
                             (1 + (size_t)given.skeleton->joint_count) * sizeof(frame);
    modifier->step_mask = mask;
    modifier->step = step;
    modifier->apply = apply;
    aki_modifier_hash(modifier, &spider->gait, sizeof spider->gait);
    aki_modifier_hash(modifier, spider->legs, legs_size);
    return modifier;
}
