// Look-at goals. Include a lane type first.
//
// The effector pitches, then yaws about a vertical, so it is as level as its clip left it. Nothing
// is remembered between poses: a look that cannot follow its target all the way round lets go as
// the target nears straight behind, and so has no side to change.
#pragma once

#include "solve/lane_tasks.h"

#define DEGREES (HALF_TURN / 180)
#define LETS_GO_FROM (135 * DEGREES)  // of yaw
#define YAW_FADES_FROM (60 * DEGREES) // of elevation: straight up has no bearing
#define UPRIGHT_COSINE 0.7F           // of a tilt, up to which the body's vertical is used
#define LYING_COSINE 0.2F             // and from which the effector's own up is
#define NEAR_SHARE 0.1                // of the effector's distance along the bones from the root

typedef struct aim_link {
    transform local;
    quat animated; // its local rotation before the solve
    frame placed;  // as of the last place_links; of the effector, only the position
} aim_link;

_Static_assert(sizeof(aim_link) <= AKI_IK_LINK_SIZE, "the scratch has room for the links");

// In the space of the root's parent, for the reason in ik_chain.h.
typedef struct aim_chain {
    aim_link *links; // root first
    uint32_t count;
    vec target;
    vec body; // its vertical, of any length
    lane weight, max_angle;
    vec forward, up, eye; // in the effector's own space
} aim_chain;

// The animated effector, in the chain's space.
typedef struct sight {
    vec ahead, left, vertical; // unit, and at right angles
    vec forward;
    lane elevation; // of `forward`
    bool has_eye;   // or else it looks from the joint
    vec eye;        // from the joint
    lane eye_distance;
    lane near; // from the eye: the look fades out for a target within this
} sight;

// Radians from the animated direction.
typedef struct look {
    lane yaw, pitch;
} look;

static inline look look_where(test holds, look then, look otherwise) {
    return (look){where(holds, then.yaw, otherwise.yaw), where(holds, then.pitch, otherwise.pitch)};
}

static inline look part_of_look(look angles, lane part) {
    return (look){angles.yaw * part, angles.pitch * part};
}

// The chain ---------------------------------------------------------------------------------------

static inline void place_links(const aim_chain *chain) {
    aim_link *links = chain->links;
    links[0].placed.position = links[0].local.translation;
    for (uint32_t i = 0; i + 1 < chain->count; i++) {
        frame own = frame_of(&links[i].local);
        own = i > 0 ? frame_out(&links[i - 1].placed, &own) : own;
        links[i].placed = own;
        links[i + 1].placed.position =
            add(vector_out(&own, links[i + 1].local.translation), own.position);
    }
}

static inline vec vector_from_effector(const aim_chain *chain, vec v) {
    const aim_link *effector = &chain->links[chain->count - 1];
    v = vector_to_parent(&effector->local, v);
    return chain->count > 1 ? vector_out(&effector[-1].placed, v) : v;
}

static inline void open_chain(const lane_tasks *batch, aim_link *links, aim_chain *chain) {
    const aki_ik_setup *setup = batch->setup;
    chain->links = links;
    chain->count = setup->joint_count;
    chain->target = gather_goals(batch, &chain->weight);
    chain->body = splat_vec(setup->vertical);
    chain->max_angle = GOAL_NUMBER(batch, max_angle);
    chain->forward = splat_vec(setup->forward);
    chain->up = splat_vec(setup->up);
    chain->eye = splat_vec(setup->effector_offset);
    pose_reader reader;
    begin_reading(&reader, batch->poses);
    for (uint32_t i = batch->ancestor_count; i-- > 0;) {
        transform above = read_joint(batch, &reader, batch->ancestors[i]);
        chain->target = point_from_parent(&above, chain->target);
        chain->body = vector_from_parent(&above, chain->body);
    }
    uint32_t joint = setup->effector;
    for (uint32_t i = chain->count; i-- > 0; joint = (uint32_t)batch->skeleton->parents[joint]) {
        transform local = read_joint(batch, &reader, joint);
        links[i].local = local;
        links[i].animated = local.rotation;
    }
    place_links(chain);
}

// Turns a joint about itself. `turn` is in the chain's space, as the links were placed.
static inline void turn_link(const aim_chain *chain, uint32_t index, quat turn) {
    aim_link *link = &chain->links[index];
    link->local.rotation =
        compose(index > 0 ? turn_in(&link[-1].placed, turn) : turn, link->animated);
}

// Looks -------------------------------------------------------------------------------------------

static inline void measure_sight(const aim_chain *chain, const aki_ik_setup *setup, sight *self) {
    vec forward = vector_from_effector(chain, chain->forward);
    self->forward = direction_or(forward, splat_vec(AKI_DEFAULT_FORWARD));
    self->has_eye = aki_ik_has_offset(setup);
    self->eye = self->has_eye ? vector_from_effector(chain, chain->eye) : NOWHERE;
    self->eye_distance = length_of(self->eye);
    self->near = (float)(NEAR_SHARE * setup->height) * length_of(forward);

    // Someone who lies on their back turns their head about their neck.
    vec body = direction(chain->body);
    vec own_up = vector_from_effector(chain, chain->up);
    vec up = across(own_up, self->forward);
    up = vec_where(dot(up, up) > 1e-10F * dot(own_up, own_up), up, across(body, self->forward));
    up = direction_across(up, self->forward);
    lane cosine = dot(up, body);
    test is_upright = cosine > UPRIGHT_COSINE;
    self->vertical = body;
    if (!all(is_upright)) {
        lane upright = smoothstep(LYING_COSINE, UPRIGHT_COSINE, magnitude(cosine));
        vec mixed = add(times(up, 1.0F - upright), times(body, sign_of(cosine) * upright));
        self->vertical = vec_where(is_upright, body, direction_or(mixed, up));
    }

    self->left = direction_across(cross(self->vertical, self->forward), up);
    self->ahead = cross(self->left, self->vertical);
    self->elevation = angle_of(dot(self->forward, self->vertical), dot(self->forward, self->ahead));
}

static inline quat turn_of(const sight *self, look angles) {
    half_angle yaw = halve(angles.yaw);
    half_angle pitch = halve(angles.pitch);
    vec axis = sub(times(self->vertical, yaw.sine * pitch.cosine),
                   times(self->left, yaw.cosine * pitch.sine));
    return (quat){add(axis, times(self->ahead, yaw.sine * pitch.sine)), yaw.cosine * pitch.cosine};
}

// Rounding must not choose the side of a target that is straight behind.
static inline lane yaw_of(lane sine, lane cosine) {
    return angle_of(where(magnitude(sine) < -1e-6F * cosine, ZERO, sine), cosine);
}

// The look that brings one point to another, both as far from the joint.
static inline look look_between(const sight *self, vec from, vec to) {
    lane aside = dot(from, self->left);
    lane x = dot(to, self->ahead);
    lane y = dot(to, self->left);
    lane out = lane_sqrt(positive_part(x * x + y * y - aside * aside));
    lane rise = dot(to, self->vertical);
    lane from_rise = dot(from, self->vertical);
    lane from_out = dot(from, self->ahead);
    return (look){yaw_of(y * out - x * aside, x * out + y * aside),
                  angle_of(rise * from_out - out * from_rise, out * from_out + rise * from_rise)};
}

// The point on a line of sight that is as far from the joint as the target is.
static inline vec point_seen(vec eye, vec forward, vec target) {
    lane lead = dot(eye, forward);
    lane squared = lead * lead + dot(target, target) - dot(eye, eye);
    lane range = where(squared > 0.0F, lane_sqrt(positive_part(squared)) - lead, ZERO);
    return add(eye, times(forward, positive_part(range)));
}

// The look that puts the line of sight through a target, which is given from the joint.
static inline look look_at(const sight *self, vec target) {
    if (self->has_eye) {
        return look_between(self, point_seen(self->eye, self->forward, target), target);
    }
    lane x = dot(target, self->ahead);
    lane y = dot(target, self->left);
    lane elevation = angle_of(dot(target, self->vertical), lane_sqrt(x * x + y * y));
    return (look){yaw_of(y, x), elevation - self->elevation};
}

static inline vec line_of(const sight *self, look angles) {
    return rotate(turn_of(self, angles), self->forward);
}

static inline look limit(const sight *self, look wanted, lane max_angle) {
    vec line = line_of(self, wanted);
    vec axis = cross(self->forward, line);
    test is_past = max_angle < angle_of(length_of(axis), dot(self->forward, line));
    if (!any(is_past)) {
        return wanted;
    }
    line = rotate(about_axis(direction_or(axis, self->vertical), max_angle), self->forward);
    return look_where(is_past, look_between(self, self->forward, line), wanted);
}

static inline test needs_restraint(const sight *self, look wanted, lane max_angle) {
    lane yaw = magnitude(wanted.yaw);
    lane whole = yaw + magnitude(wanted.pitch);
    lane elevation = magnitude(self->elevation + wanted.pitch);
    return (yaw > LETS_GO_FROM) | (whole > max_angle) | (elevation > YAW_FADES_FROM);
}

// Where `needed` holds, a look within the limit, which changes smoothly wherever the target goes.
// Near the vertical it gives up yaw, and `swing` makes up the difference.
__attribute__((noinline, flatten)) static look restrain(const sight *self, look wanted,
                                                        lane max_angle, test needed, quat *swing) {
    look held = {clamp(wanted.yaw, lane_splat(-LETS_GO_FROM), lane_splat(LETS_GO_FROM)),
                 wanted.pitch};
    held = limit(self, held, max_angle);
    lane gone = smoothstep(LETS_GO_FROM, HALF_TURN, magnitude(wanted.yaw));
    lane front = clamp(wanted.pitch, -max_angle, max_angle);
    held = (look){held.yaw * (1.0F - gone), held.pitch + (front - held.pitch) * gone};

    lane steep = smoothstep(YAW_FADES_FROM, HALF_TURN / 2, magnitude(self->elevation + held.pitch));
    look level = {held.yaw * (1.0F - steep), held.pitch};
    test swings = needed & (steep > 0.0F);
    *swing = NO_TURN;
    if (any(swings)) {
        *swing =
            quat_where(swings, turn_between(line_of(self, level), line_of(self, held)), NO_TURN);
    }
    return look_where(needed, level, wanted);
}

// How much of the look is left as a target comes to the eye, where it has no direction.
static inline lane clearance(const sight *self, vec target) {
    return smooth01((length_of(target) - self->eye_distance) / self->near);
}

// The solve ---------------------------------------------------------------------------------------

// Each joint above the effector takes an equal share of the look that is still left, times `weight`
// unless that is NULL. Returns their whole turn.
__attribute__((noinline, flatten)) static quat lean_toward(const aim_chain *chain,
                                                           const sight *self, const lane *weight) {
    const aim_link *links = chain->links;
    vec joint = links[0].placed.position;
    vec last = links[chain->count - 1].placed.position;
    quat full = NO_TURN; // at a weight of 1, which `joint` is placed by
    quat so_far = NO_TURN;
    look taken = {ZERO, ZERO};
    for (uint32_t i = 0; i + 1 < chain->count; i++) {
        vec pivot = links[i].placed.position;
        vec target = sub(chain->target, last);
        if (i > 0) {
            joint = add(joint, rotate(full, sub(pivot, links[i - 1].placed.position)));
            target = sub(chain->target, add(joint, rotate(full, sub(last, pivot))));
        }
        look wanted = look_at(self, target);
        test needed = needs_restraint(self, wanted, chain->max_angle);
        if (any(needed)) {
            quat swing;
            wanted = restrain(self, wanted, chain->max_angle, needed, &swing);
        }
        wanted = part_of_look(wanted, clearance(self, target));
        float share = 1 / (float)(chain->count - i);
        taken.yaw = taken.yaw + (wanted.yaw - taken.yaw) * share;
        taken.pitch = taken.pitch + (wanted.pitch - taken.pitch) * share;
        full = turn_of(self, taken);

        // The links stand as they were animated, so the step is taken back to them.
        quat turn = weight != NULL ? turn_of(self, part_of_look(taken, *weight)) : full;
        turn_link(chain, i, i > 0 ? compose(inverse(so_far), turn) : turn);
        so_far = turn;
    }
    place_links(chain);
    return so_far;
}

static inline void undo_lean(const aim_chain *chain) {
    for (uint32_t i = 0; i + 1 < chain->count; i++) {
        chain->links[i].local.rotation = chain->links[i].animated;
    }
    place_links(chain);
}

// An uneven scale in the chain bends a turn on its way down, so the effector ends with a swing that
// puts its line of sight through the point.
static inline void correct_aim(const aim_chain *chain, vec point, test wanted) {
    aim_link *link = &chain->links[chain->count - 1];
    transform *local = &link->local;
    vec target =
        sub(chain->count > 1 ? point_in(&link[-1].placed, point) : point, local->translation);
    vec seen = point_seen(vector_to_parent(local, chain->eye),
                          direction(vector_to_parent(local, chain->forward)), target);
    local->rotation =
        quat_where(wanted & (dot(target, target) < 1 / LEAST_SQUARE),
                   compose(turn_between(seen, target), local->rotation), local->rotation);
}

// The effector's whole turn: the `free` share of a look, and the `held` share of it restrained.
static inline quat share_look(const sight *self, look wanted, lane max_angle, lane free,
                              lane held) {
    test needed = (held > 0.0F) & needs_restraint(self, wanted, max_angle);
    quat swing = NO_TURN;
    look restrained = any(needed) ? restrain(self, wanted, max_angle, needed, &swing) : wanted;
    quat turn = turn_of(self, (look){wanted.yaw * free + restrained.yaw * held,
                                     wanted.pitch * free + restrained.pitch * held});
    test swings = dot(swing.v, swing.v) > 0.0F;
    return any(swings) ? quat_where(swings, compose(part_of_turn(swing, held), turn), turn) : turn;
}

static inline aki_ik_report solve_looks(const lane_tasks *batch, aim_link *links) {
    const aki_ik_setup *setup = batch->setup;
    aim_chain chain;
    sight self;
    open_chain(batch, links, &chain);
    measure_sight(&chain, setup, &self);
    lane weight = chain.weight;
    bool leans = chain.count > 1;
    quat leaned = leans ? lean_toward(&chain, &self, NULL) : NO_TURN;
    const frame *effector = &links[chain.count - 1].placed;
    // As seen at full weight, or a fade could carry the effector across the target's line.
    vec target = sub(chain.target, effector->position);
    if (leans && any(weight < 1.0F)) {
        undo_lean(&chain);
        leaned = lean_toward(&chain, &self, &weight);
    }
    lane clear = clearance(&self, target);
    look wanted = look_at(&self, target);
    lane free =
        where(chain.max_angle < HALF_TURN, ZERO, GOAL_NUMBER(batch, full_share) * clear * clear);
    quat turn =
        share_look(&self, wanted, chain.max_angle, free, positive_part(weight * clear - free));
    turn_link(&chain, chain.count - 1, compose(turn, inverse(leaned)));
    test may_miss = everywhere_if(self.has_eye);
    for (uint32_t i = 0; i + 1 < chain.count; i++) {
        may_miss |= is_uneven(links[i].local.scale);
    }
    if (any(may_miss)) {
        vec seen = point_seen(self.eye, self.forward, target);
        vec turned_to = add(effector->position, rotate(turn, seen));
        correct_aim(&chain, vec_where(free < 1.0F, turned_to, chain.target),
                    may_miss & (clear > 0.0F));
    }

    test has_space = dot(chain.target, chain.target) < 1 / LEAST_SQUARE; // no scale flattens it
    test sees = has_space & (clear > 0.0F);
    test acts = leans ? has_space : sees;
    uint32_t joint = setup->effector;
    for (uint32_t i = chain.count; i-- > 0; joint = (uint32_t)batch->skeleton->parents[joint]) {
        scatter_rotation(batch, same_slot(batch->poses, batch->skeleton->slot_of[joint]),
                         links[i].local.rotation, acts);
    }
    vec bearing = across(target, self.vertical);
    test is_open = unless(dot(bearing, bearing) > 1e-12F * dot(target, target)) |
                   (magnitude(wanted.yaw) > HALF_TURN - 5e-7F);
    return (aki_ik_report){UINT32_MAX, lanes_of(unless(sees) | ((free > 0.0F) & is_open))};
}
