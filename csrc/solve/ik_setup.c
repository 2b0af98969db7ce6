// What the solvers need to know of a chain at rest.
#include "base/hash.h"
#include "base/memory.h"
#include "solve/ik_chain.h"
#include "solve/knee.h"

uint32_t aki_ik_default_root(const ak_skeleton *skeleton, ak_ik_type type, uint32_t effector) {
    uint32_t root = effector;
    for (int steps = aki_ik_moves_effector(type) ? 2 : 0; steps > 0; steps--) {
        int32_t parent = skeleton->parents[root];
        if (parent >= 0 && skeleton->parents[parent] >= 0) {
            root = (uint32_t)parent;
        }
    }
    return root;
}

void aki_ik_offset_from_part(const ak_skeleton *skeleton, aki_ik_setup *setup) {
    if (skeleton->offsets != NULL) {
        aki_frame part = aki_part_offset(skeleton, setup->effector);
        setup->effector_offset = aki_point_out(&part, setup->effector_offset);
        setup->effector_turn = aki_compose(part.rotation, setup->effector_turn);
    }
}

aki_ik_hinge aki_ik_rest_hinge(const ak_skeleton *skeleton, const aki_ik_setup *setup,
                               const aki_ik_link *links, uint32_t count, aki_vec *points) {
    aki_posture rest = {skeleton, skeleton->rest_pose};
    aki_frame first = aki_model_frame(rest, (int32_t)links[0].joint);
    aki_frame frame = first;
    points[0] = first.position;
    for (uint32_t i = 1; i < count; i++) {
        aki_frame local = aki_local_frame(rest, links[i].joint);
        frame = aki_frame_out(&frame, &local);
        points[i] = frame.position;
    }
    aki_vec line = aki_sub(frame.position, first.position);
    aki_vec toes = setup->toes;
    if (aki_dot(toes, toes) == 0 && aki_is_leg(first.position, line, skeleton->ground)) {
        toes = aki_find_toes(skeleton, links[count - 1].joint, &frame, line);
    }
    aki_ik_hinge hinge = aki_ik_natural_hinge(points, count, toes, skeleton->ground);
    hinge.axis = aki_axis_in(&first, hinge.axis);
    return hinge;
}

static void measure_two_bones(const ak_skeleton *skeleton, aki_ik_setup *setup) {
    const aki_ik_link links[] = {{.joint = setup->root},
                                 {.joint = (uint32_t)skeleton->parents[setup->effector]},
                                 {.joint = setup->effector}};
    aki_vec points[3];
    setup->hinge = aki_ik_rest_hinge(skeleton, setup, links, 3, points);
    setup->hinge.axis = aki_direction(setup->hinge.axis, (aki_vec){0, 0, 0});

    // All that the kernel takes from the first lane.
    const bool traits[] = {true, setup->type == AK_IK_TRANSFORM, setup->keeps_orientation,
                           setup->hinge.is_knee, aki_ik_has_offset(setup)};
    setup->kind = (uint32_t)(skeleton->parents[setup->root] + 1);
    for (size_t i = 0; i < AKI_COUNT_OF(traits); i++) {
        setup->kind = 2 * setup->kind + traits[i];
    }
}

static aki_vec nearest_axis(aki_vec v) {
    double x = fabs(v.x);
    double y = fabs(v.y);
    double z = fabs(v.z);
    return y >= x && y >= z ? (aki_vec){0, 1, 0} : x >= z ? (aki_vec){1, 0, 0} : (aki_vec){0, 0, 1};
}

// The body's vertical is the axis of the skeleton's root that the effector's up is nearest at rest.
static void measure_body(const ak_skeleton *skeleton, aki_ik_setup *setup) {
    aki_vec up = setup->up;
    uint32_t joint = setup->effector;
    setup->height = 0;
    for (; skeleton->parents[joint] >= 0; joint = (uint32_t)skeleton->parents[joint]) {
        const ak_transform *rest = &skeleton->rest[joint];
        up = aki_rotate(aki_quat_from_floats(rest->rotation),
                        aki_scaled(up, aki_vec_from_floats(rest->scale)));
        double unit = aki_length(up);
        setup->height += unit > 0 ? aki_length(aki_vec_from_floats(rest->translation)) / unit : 0;
    }
    setup->vertical =
        aki_rotate(aki_quat_from_floats(skeleton->rest[joint].rotation), nearest_axis(up));
}

static uint64_t hash_of(const aki_ik_setup *setup) {
    uint64_t hash = aki_hash_word(aki_hash_word(0, setup->type), setup->keeps_orientation);
    hash = aki_hash_word(aki_hash_word(hash, setup->root), setup->effector);
    hash = aki_hash_bytes(hash, &setup->toes, sizeof setup->toes);
    hash = aki_hash_bytes(hash, &setup->effector_offset, sizeof setup->effector_offset);
    hash = aki_hash_bytes(hash, &setup->effector_turn, sizeof setup->effector_turn);
    hash = aki_hash_bytes(hash, &setup->forward, sizeof setup->forward);
    return aki_hash_bytes(hash, &setup->up, sizeof setup->up);
}

void aki_ik_prepare(const ak_skeleton *skeleton, aki_ik_setup *setup) {
    setup->hash = hash_of(setup);
    setup->kind = 0;
    setup->forward = aki_rotate(setup->effector_turn, setup->forward);
    setup->up = aki_rotate(setup->effector_turn, setup->up);
    setup->joint_count = aki_chain_joint_count(skeleton, setup->root, setup->effector);
    if (setup->type == AK_IK_LOOK_AT) {
        measure_body(skeleton, setup);
    } else if (aki_ik_moves_effector(setup->type) && setup->joint_count == 3) {
        measure_two_bones(skeleton, setup);
    }
}
