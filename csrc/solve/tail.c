// The springs advance in ticks on a fixed grid of the clock, with the animation interpolated across
// each step, so the frame rate matters only through how often it samples the animation.
#include "base/error.h"
#include "base/maths.h"
#include "base/sized.h"
#include "solve/modifier.h"
#include "solve/strand.h"
#include "solve/teleport.h"

#define TICK (AK_SECOND / 120)
#define STIFFNESS_PER_SPEED 200
#define MAX_PROPAGATION_SPEED 100 // a tick is stable up to 288
#define MAX_DAMPING 100
#define MAX_STRETCH 2.0
#define LONGEST_STEP (2 * AK_SECOND) // after a longer one, the tail starts again at rest

typedef struct tail {
    ak_modifier modifier;
    double stiffness;
    double drag;
    double teleport_distance;
    bool stretch;
    uint32_t joints[];
} tail;

// A joint in the world.
typedef struct particle {
    aki_vec position; // at the last tick
    aki_vec velocity;
    aki_vec animated; // where the animation had it at the last step
} particle;

typedef struct tail_state {
    double started;
    aki_frame model; // at the last step
    aki_travel travel;
    particle particles[];
} tail_state;

// Direction and length apart, so that a turning bone does not shrink.
static aki_vec bone_between(aki_vec from, aki_vec to, double part) {
    double length = aki_length(from) + (aki_length(to) - aki_length(from)) * part;
    aki_vec last = aki_direction(to, (aki_vec){0, 0, 0});
    return aki_times(aki_direction(aki_lerp(from, to, part), last), length);
}

// `offset` from the parent, brought to a length that the animated `bone` allows.
static aki_vec restore_length(const tail *self, aki_vec offset, aki_vec bone) {
    aki_vec along = aki_direction(bone, (aki_vec){1, 0, 0});
    aki_vec direction = aki_direction(offset, along);
    if (aki_dot(direction, along) < -1 + 1e-9) {
        // Folded straight back, it would balance there for ever.
        direction =
            aki_direction(aki_add(direction, aki_times(aki_perpendicular(along), 0.01)), along);
    }
    double length = aki_length(bone);
    if (self->stretch) {
        length = aki_min(aki_max(aki_length(offset), length / MAX_STRETCH), length * MAX_STRETCH);
    }
    return aki_times(direction, length);
}

// Where a joint is `seconds` after its last tick, while its parent goes from one place to another.
static aki_vec swing(const tail *self, const particle *joint, aki_vec parent_before, aki_vec parent,
                     aki_vec bone, double seconds) {
    aki_vec pull = aki_sub(aki_add(parent_before, bone), joint->position);
    aki_vec velocity = aki_add(joint->velocity, aki_times(pull, self->stiffness * seconds));
    // Drag is implicit, so that no amount of it can overshoot.
    aki_vec loose =
        aki_add(joint->position, aki_times(velocity, seconds / (1 + self->drag * seconds)));
    aki_vec offset = restore_length(self, aki_sub(loose, parent), bone);

    // Left to decay, the error would end among the denormal numbers, which are slow.
    aki_vec error = aki_sub(offset, bone);
    return aki_add(parent, aki_dot(error, error) < 1e-24 * aki_dot(bone, bone) ? bone : offset);
}

// One tick, which ends `part` of the way through the step.
static void tick(const tail *self, particle *particles, const aki_vec *animated, double part) {
    const double seconds = ak_to_seconds(TICK);
    aki_vec parent_before = particles[0].position;
    particles[0].position = aki_lerp(particles[0].animated, animated[0], part);
    for (uint32_t i = 1; i < self->modifier.joint_count; i++) {
        particle *joint = &particles[i];
        aki_vec bone = bone_between(aki_sub(joint->animated, particles[i - 1].animated),
                                    aki_sub(animated[i], animated[i - 1]), part);
        aki_vec next = swing(self, joint, parent_before, particles[i - 1].position, bone, seconds);
        parent_before = joint->position;
        joint->velocity = aki_times(aki_sub(next, joint->position), 1 / seconds);
        joint->position = next;
    }
}

static double least_teleport(const tail *self, double chain_length) {
    return self->teleport_distance > 0 ? self->teleport_distance : chain_length;
}

// How a teleport moves the world of the last step, so that the tail arrives in the shape it left
// in. The root lands where it must start from, to reach `root` in `seconds` at its former speed.
static aki_frame carriage(const tail_state *state, const aki_frame *model, aki_vec root,
                          double seconds) {
    aki_frame into_old_model;
    aki_frame carry = aki_frame_invert(&state->model, &into_old_model)
                          ? aki_frame_out(model, &into_old_model)
                          : AKI_SAME_FRAME;
    aki_vec end = aki_add(state->particles[0].animated, aki_times(state->travel.velocity, seconds));
    carry.position = aki_sub(root, aki_vector_out(&carry, end));
    return carry;
}

static particle carried(const aki_frame *carry, particle joint) {
    return (particle){aki_point_out(carry, joint.position), aki_vector_out(carry, joint.velocity),
                      aki_point_out(carry, joint.animated)};
}

static void step(const ak_modifier *modifier, const aki_modifier_input *input) {
    const tail *self = (const tail *)modifier;
    tail_state *state = (tail_state *)input->state;
    uint32_t count = modifier->joint_count;
    aki_strand strand = aki_strand_of(input->posture, modifier->joints, count, &input->model);
    aki_vec *animated = input->scratch;
    double length = aki_strand_points(&strand, animated);
    aki_vec move = aki_sub(animated[0], state->particles[0].animated);

    if (state->started == 0 || input->dt > LONGEST_STEP || !isfinite(aki_length(move))) {
        *state = (tail_state){.started = 1, .model = input->model};
        for (uint32_t i = 0; i < count; i++) {
            state->particles[i] = (particle){.position = animated[i], .animated = animated[i]};
        }
        return;
    }
    double seconds = ak_to_seconds(input->dt);
    if (aki_note_move(&state->travel, move, seconds, least_teleport(self, length))) {
        aki_frame carry = carriage(state, &input->model, animated[0], seconds);
        state->travel.velocity = aki_vector_out(&carry, state->travel.velocity);
        for (uint32_t i = 0; i < count; i++) {
            state->particles[i] = carried(&carry, state->particles[i]);
        }
    }
    ak_time start = input->now - input->dt;
    for (ak_time elapsed = TICK - start % TICK; elapsed <= input->dt; elapsed += TICK) {
        tick(self, state->particles, animated, (double)elapsed / (double)input->dt);
    }
    for (uint32_t i = 0; i < count; i++) {
        state->particles[i].animated = animated[i];
    }
    state->model = input->model;
}

// Runs on from the last tick to now without keeping the result, so motion is smooth off the grid.
static void apply(const ak_modifier *modifier, const aki_modifier_input *input) {
    const tail *self = (const tail *)modifier;
    const tail_state *state = (const tail_state *)input->state;
    if (state->started == 0) {
        return;
    }
    aki_strand strand =
        aki_strand_of(input->posture, modifier->joints, modifier->joint_count, &input->model);
    aki_vec *animated = input->scratch;
    aki_vec *swung = animated + strand.count;
    double length = aki_strand_points(&strand, animated);
    double moved = aki_length(aki_sub(animated[0], state->particles[0].animated)); // since the step
    aki_frame carry = moved > least_teleport(self, length)
                          ? carriage(state, &input->model, animated[0], 0)
                          : AKI_SAME_FRAME;
    double seconds = ak_to_seconds(input->now % TICK);
    swung[0] = animated[0];
    for (uint32_t i = 1; i < strand.count; i++) {
        particle joint = carried(&carry, state->particles[i]);
        swung[i] = swing(self, &joint, aki_point_out(&carry, state->particles[i - 1].position),
                         swung[i - 1], aki_sub(animated[i], animated[i - 1]), seconds);
    }
    aki_strand_reshape(&strand, swung, self->stretch);
}

static const ak_tail_def defaults = {.propagation_speed = 0.5, .damping = 0.9};

void ak_tail_def_init(ak_tail_def *def, size_t size) {
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

ak_modifier *ak_tail_create(const ak_tail_def *def, ak_error *error) {
    ak_tail_def given = defaults;
    aki_joint_span span;
    if (!aki_sized_read(error, "ak_tail_def", &given, sizeof given, def) ||
        !aki_find_span(error, given.skeleton, given.root, given.tip, &span) ||
        !aki_check_range(error, "propagation_speed", given.propagation_speed, 0,
                         MAX_PROPAGATION_SPEED) ||
        !aki_check_range(error, "damping", given.damping, 0, MAX_DAMPING) ||
        !aki_check_range(error, "teleport_distance", given.teleport_distance, 0,
                         (double)AK_MAX_MAGNITUDE)) {
        return NULL;
    }
    tail *self = aki_modifier_create(error, given.allocator, given.skeleton, "tail",
                                     sizeof *self + span.count * sizeof(uint32_t));
    if (self == NULL) {
        return NULL;
    }
    self->stiffness = STIFFNESS_PER_SPEED * given.propagation_speed;
    self->drag = 2 * given.damping * sqrt(self->stiffness);
    self->teleport_distance = given.teleport_distance;
    self->stretch = given.stretch;
    aki_list_span(given.skeleton, span, self->joints);

    ak_modifier *modifier = &self->modifier;
    modifier->joints = self->joints;
    modifier->joint_count = span.count;
    modifier->state_count = (sizeof(tail_state) + span.count * sizeof(particle)) / sizeof(double);
    modifier->scratch_size = 2 * sizeof(aki_vec) * span.count;
    modifier->apply = apply;
    modifier->step = step;
    modifier->after_ik = given.after_ik;
    const double settings[] = {span.root,     span.tip,      self->stiffness,
                               self->drag,    self->stretch, self->teleport_distance,
                               given.after_ik};
    aki_modifier_hash(modifier, settings, sizeof settings);
    return modifier;
}
