// Arms and legs: the stages of ik_limb.h for two rigid bones. Include a lane type first.
//
// It declines a limb that stretches, or is so near a singularity that floats would lose digits.
// ik_reach.c solves those in double precision, with the same hinge and swivel.
#pragma once

#include "solve/hinge_kernels.h"
#include "solve/lane_tasks.h"

#define SHORTEST_SHARE 1e-3F // of the limb's length, for a bone or the distance to the target
#define NEARLY_OPPOSITE 0.1F // radians from a half turn, for the elbow or the swing

// In the space of the upper joint's parent, with points measured from that joint.
typedef struct two_bones {
    transform upper, middle, end;
    vec target, pole;
    quat rotation; // that the end is to have, if the goal says
    lane weight, pole_weight;
    bool has_pole; // in any lane
} two_bones;

typedef struct limb_joints {
    lane_joint upper, middle, end;
    bool are_neighbours; // in every lane
} limb_joints;

static inline void find_joints(const lane_tasks *batch, limb_joints *joints) {
    const ak_skeleton *skeleton = batch->skeleton;
    size_t upper = 0, middle = 0, end = 0;
    joints->are_neighbours = NEIGHBOURS >= 3;
    for (int i = 0; i < LANES; i++) {
        const aki_ik_setup *own = batch->setups[i];
        if (i == 0 || own != batch->setups[i - 1]) {
            upper = place_in_pose(skeleton->slot_of[own->root]);
            middle = place_in_pose(skeleton->slot_of[skeleton->parents[own->effector]]);
            end = place_in_pose(skeleton->slot_of[own->effector]);
            joints->are_neighbours &= end == upper + 2;
        }
        float *pose = (float *)batch->poses[i];
        joints->upper.first[i] = pose + upper;
        joints->middle.first[i] = pose + middle;
        joints->end.first[i] = pose + end;
    }
}

static inline void read_limb(const limb_joints *joints, two_bones *limb) {
    neighbours loaded;
    load_neighbours(&joints->upper, &loaded);
    limb->upper = neighbour(&loaded, 0);
    if (joints->are_neighbours) {
        limb->middle = neighbour(&loaded, 1 % NEIGHBOURS);
        limb->end = neighbour(&loaded, 2 % NEIGHBOURS);
        return;
    }
    load_neighbours(&joints->middle, &loaded);
    limb->middle = neighbour(&loaded, 0);
    load_neighbours(&joints->end, &loaded);
    limb->end = neighbour(&loaded, 0);
}

static inline void open_limb(const lane_tasks *batch, const limb_joints *joints, two_bones *limb) {
    const aki_ik_setup *setup = batch->setup;
    bool turns = setup->type == AK_IK_TRANSFORM;
    limb->target = gather_goals(batch, &limb->weight);
    limb->pole_weight = gather_pole_weight(batch);
    limb->has_pole = any(limb->pole_weight > 0.0F);
    limb->pole = limb->has_pole ? GOAL_VEC(batch, pole) : NOWHERE;
    limb->rotation =
        turns ? (quat){GOAL_VEC(batch, rotation.v), GOAL_NUMBER(batch, rotation.w)} : NO_TURN;
    pose_reader reader;
    begin_reading(&reader, batch->poses);
    for (uint32_t i = batch->ancestor_count; i-- > 0;) {
        transform above = read_joint(batch, &reader, batch->ancestors[i]);
        limb->target = point_from_parent(&above, limb->target);
        if (limb->has_pole) {
            limb->pole = point_from_parent(&above, limb->pole);
        }
        if (turns) {
            limb->rotation = orientation_from_parent(&above, limb->rotation);
        }
    }
    read_limb(joints, limb);
    limb->target = sub(limb->target, limb->upper.translation);
    limb->pole = sub(limb->pole, limb->upper.translation);
}

static inline vec vector_from_middle(const two_bones *limb, vec v) {
    return vector_to_parent(&limb->upper, vector_to_parent(&limb->middle, v));
}

static inline quat orientation_from_middle(const two_bones *limb, quat rotation) {
    return orientation_to_parent(&limb->upper, orientation_to_parent(&limb->middle, rotation));
}

static inline quat orientation_to_middle(const two_bones *limb, quat rotation) {
    return orientation_from_parent(&limb->middle, orientation_from_parent(&limb->upper, rotation));
}

static inline vec offset_of_end(const two_bones *limb, const lane_tasks *batch) {
    return vector_from_middle(limb,
                              vector_to_parent(&limb->end, SETUP_VEC(batch, effector_offset)));
}

// Turns the end by its share of the way to a Transform goal's rotation.
static inline void turn_end(two_bones *limb, const lane_tasks *batch) {
    quat offset = {SETUP_VEC(batch, effector_turn.v), SETUP_NUMBER(batch, effector_turn.w)};
    offset = reflect_turn(offset, limb->end.scale);
    quat wanted = compose(orientation_to_middle(limb, limb->rotation), inverse(offset));
    test is_partial = limb->weight < 1.0F;
    if (any(is_partial)) {
        quat now = limb->end.rotation;
        quat part = compose(now, part_of_turn(compose(inverse(now), wanted), limb->weight));
        wanted = quat_where(is_partial, part, wanted);
    }
    limb->end.rotation = wanted;
}

// Turns the upper and middle joints, to bring the end of `lower` to the target. Returns the test
// for lanes that it could solve.
static inline test bend_limb(two_bones *limb, const lane_tasks *batch, vec upper, vec lower,
                             test *singular) {
    lane a = length_of(upper);
    lane b = length_of(lower);
    lane distance = length_of(limb->target);
    vec line = times(upper, 1.0F / a);
    vec elbow_halfway = add(line, times(lower, 1.0F / b));
    quat bent = turn_past(line, elbow_halfway);

    // The law of cosines, in half angles. The sine is found as a change from the one that the elbow
    // has, because a nearly straight limb would lose half its digits.
    vec tip = add(upper, lower);
    lane per_area = 0.25F / (a * b);
    lane closing = dot(sub(tip, limb->target), add(tip, limb->target)) * per_area;
    lane sine = lane_sqrt(clamp01(dot(bent.v, bent.v) + closing));
    lane cosine_squared = clamp01((distance - (a - b)) * (distance + (a - b)) * per_area);
    lane cosine = lane_sqrt(cosine_squared);
    quat usual = reflect_turn((quat){SETUP_VEC(batch, hinge.axis), ZERO}, limb->upper.scale);
    vec hinge = choose_hinge(&(bending){
        .line = line,
        .bend = add(bent.v, bent.v), // twice the sine of a half angle stands in for the angle
        .more = 2.0F * (sine - length_of(bent.v)),
        .weight = limb->weight,
        .pole_weight = limb->pole_weight,
        .usual = rotate(limb->upper.rotation, usual.v),
        .is_knee = batch->setup->hinge.is_knee,
    });
    quat elbow = compose((quat){times(hinge, sine), cosine}, inverse(bent));

    vec span = direction(add(times(line, (a - b) + 2.0F * b * cosine_squared),
                             times(cross(hinge, line), 2.0F * b * sine * cosine)));
    vec aim = times(limb->target, 1.0F / distance);
    vec swing_halfway = add(span, aim);
    quat turn = turn_past(span, swing_halfway);
    *singular = everywhere_if(false);
    if (limb->has_pole) {
        test in_line;
        lane angle = swivel_angle(aim, rotate(turn, hinge), direction(limb->pole),
                                  limb->pole_weight, &in_line);
        turn = quat_where(limb->pole_weight > 0.0F, compose(about_axis(aim, angle), turn), turn);
        *singular = (limb->pole_weight > 0.0F) & in_line;
    }
    elbow.v = rotate(inverse(limb->upper.rotation), elbow.v);
    limb->middle.rotation = compose(reflect_turn(elbow, limb->upper.scale), limb->middle.rotation);
    limb->upper.rotation = compose(turn, limb->upper.rotation);

    lane shortest = SHORTEST_SHARE * (a + b);
    test has_lengths = (a > shortest) & (b > shortest) & (distance > shortest);
    test fits_floats = (shortest > 1e-12F) & (a + b + distance < 1e15F);
    test is_steady =
        lane_min(dot(elbow_halfway, elbow_halfway), dot(swing_halfway, swing_halfway)) >
        NEARLY_OPPOSITE * NEARLY_OPPOSITE;
    return has_lengths & fits_floats & is_steady & unless(is_uneven(limb->upper.scale));
}

static inline aki_ik_report solve_limbs(const lane_tasks *batch) {
    const aki_ik_setup *setup = batch->setup;
    two_bones limb;
    limb_joints joints;
    find_joints(batch, &joints);
    open_limb(batch, &joints, &limb);
    bool has_offset = aki_ik_has_offset(setup);
    vec upper = vector_to_parent(&limb.upper, limb.middle.translation);
    vec lower = vector_from_middle(&limb, limb.end.translation);
    vec to_offset = has_offset ? add(lower, offset_of_end(&limb, batch)) : lower;
    vec animated = add(upper, to_offset);
    vec part_way = add(animated, times(sub(limb.target, animated), limb.weight));
    limb.target = vec_where(limb.weight < 1.0F, part_way, limb.target);

    // An end whose orientation is given decides where its offset lies, so the bones aim short.
    bool orients = setup->type == AK_IK_TRANSFORM || setup->keeps_orientation;
    if (setup->type == AK_IK_TRANSFORM) {
        turn_end(&limb, batch);
    }
    if (orients && has_offset) {
        limb.target = sub(limb.target, offset_of_end(&limb, batch));
    }
    quat orientation = orients ? orientation_from_middle(&limb, limb.end.rotation) : NO_TURN;

    test singular;
    test solved = bend_limb(&limb, batch, upper, orients ? lower : to_offset, &singular);
    scatter_rotation(batch, joints.upper, limb.upper.rotation, solved);
    scatter_rotation(batch, joints.middle, limb.middle.rotation, solved);
    if (orients) {
        scatter_rotation(batch, joints.end, orientation_to_middle(&limb, orientation), solved);
    }
    return (aki_ik_report){lanes_of(solved), lanes_of(singular)};
}
