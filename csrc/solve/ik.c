#include "solve/ik.h"

#include "base/bits.h"
#include "base/memory.h"
#include "solve/ik_chain.h"
#include "solve/ik_kernel.h"

const char *ak_ik_type_name(ak_ik_type type) {
    static const char *const names[] = {
        [AK_IK_TRANSFORM] = "Transform",
        [AK_IK_POSITION] = "Reach",
        [AK_IK_ROTATION] = "Rotation",
        [AK_IK_LOOK_AT] = "LookAt",
    };
    return (size_t)type < AKI_COUNT_OF(names) ? names[type] : NULL;
}

bool aki_ik_check_axis(ak_error *error, const char *name, aki_vec axis) {
    bool has_direction = aki_dot(axis, axis) >= 1e-24;
    if (!has_direction) {
        aki_describe(error, AK_ERROR_ARGUMENT, "%s must be a direction, but has length 0", name);
    }
    return has_direction;
}

bool aki_ik_check_max_angle(ak_error *error, double radians) {
    // A float's pi passes. More than that is most likely in degrees.
    bool is_valid = radians >= 0 && radians <= AKI_NO_MAX_ANGLE + 1e-6;
    if (!is_valid) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "max_angle must be in radians, from 0 to pi, which is no limit; got %g",
                     radians);
    }
    return is_valid;
}

size_t aki_ik_scratch_size(const ak_skeleton *skeleton) {
    _Static_assert(AKI_IK_LINK_SIZE >= sizeof(aki_ik_link) + sizeof(aki_vec) + sizeof(aki_ik_bone),
                   "a chain in doubles needs no more than one in lanes");
    return aki_ik_joint_list_size(skeleton) + (skeleton->joint_count + 1) * AKI_IK_LINK_SIZE;
}

// For what has no kernel, or was declined by it.
static bool solve_in_doubles(aki_posture posture, const aki_ik_goal *goal, void *scratch) {
    if (goal->setup->type == AK_IK_ROTATION) {
        aki_ik_orient(posture, goal, goal->setup->root, goal->rotation, goal->weight);
        return false;
    }
    aki_ik_chain chain;
    return !aki_ik_chain_open(&chain, posture, goal, scratch) || aki_ik_reach(&chain);
}

static bool are_alike(const aki_ik_setup *a, const aki_ik_setup *b) {
    return a == b || a->hash == b->hash || (a->kind != 0 && a->kind == b->kind);
}

// Returns whether any was singular.
static bool solve_alike(const aki_solvers *solvers, const ak_skeleton *skeleton,
                        const aki_ik_task *const tasks[], uint32_t count, void *scratch) {
    bool is_singular = false;
    for (uint32_t taken; count > 0; tasks += taken, count -= taken) {
        taken = count;
        const aki_solvers *fitting = aki_fit_solvers(solvers, &taken);
        aki_ik_report report = aki_ik_has_kernel(tasks[0]->goal.setup)
                                   ? fitting->solve_ik(skeleton, tasks, taken, scratch)
                                   : (aki_ik_report){0, 0};
        uint32_t all = (1U << taken) - 1;
        is_singular |= (all & report.solved & report.singular) != 0;
        AKI_EACH_BIT (index, all & ~report.solved) {
            const aki_ik_task *task = tasks[index];
            is_singular |=
                solve_in_doubles((aki_posture){skeleton, task->pose}, &task->goal, scratch);
        }
    }
    return is_singular;
}

void aki_ik_solve_together(const aki_solvers *solvers, const ak_skeleton *skeleton,
                           const aki_ik_task *tasks, uint32_t count, void *scratch) {
    for (uint32_t left = (uint32_t)((1ULL << count) - 1); left != 0;) {
        const aki_ik_setup *setup = tasks[__builtin_ctz(left)].goal.setup;
        const aki_ik_task *alike[AKI_IK_BATCH];
        uint32_t alike_count = 0;
        uint32_t unlike = 0;
        AKI_EACH_BIT (index, left) {
            const aki_ik_task *task = &tasks[index];
            if (are_alike(setup, task->goal.setup)) {
                alike[alike_count++] = task;
            } else {
                unlike |= 1U << index;
            }
        }
        (void)solve_alike(solvers, skeleton, alike, alike_count, scratch);
        left = unlike;
    }
}

bool aki_ik_solve(aki_posture posture, const aki_ik_goal *goal, void *scratch) {
    const aki_ik_task task = {posture.pose, *goal};
    return solve_alike(&aki_scalar_solvers, posture.skeleton, (const aki_ik_task *[]){&task}, 1,
                       scratch);
}

double aki_ik_error(aki_posture posture, const aki_ik_goal *goal, const aki_frame *model) {
    if (goal->setup->type == AK_IK_ROTATION) {
        aki_quat reached = aki_ik_orientation(posture, goal);
        return aki_turn_angle(aki_compose(aki_inverse(reached), goal->rotation));
    }
    aki_frame effector = aki_model_frame(posture, (int32_t)goal->setup->effector);
    aki_vec gap = aki_sub(goal->position, aki_point_out(&effector, goal->setup->effector_offset));
    return aki_ik_moves_effector(goal->setup->type)
               ? aki_length(aki_vector_out(model, gap))
               : aki_angle_between(aki_vector_out(&effector, goal->setup->forward), gap);
}
