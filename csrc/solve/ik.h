// Inverse kinematics on a pose. Only local rotations change, so bones keep their lengths.
#pragma once

#include "animkit/solvers.h"
#include "base/error.h"
#include "base/maths.h"
#include "solve/ik_limb.h"
#include "solve/posture.h"

#define AKI_DEFAULT_FORWARD ((aki_vec){0, 0, -1})
#define AKI_DEFAULT_UP ((aki_vec){0, 1, 0})
#define AKI_NO_MAX_ANGLE (AKI_TAU / 2)

// What a goal keeps from pose to pose. Rotations are unit.
typedef struct aki_ik_setup {
    uint64_t hash; // equal for equal setups
    ak_ik_type type;
    uint32_t root, effector; // both in the chain; the root is the effector or above it
    bool keeps_orientation;  // a Reach goal's effector does not turn with its parent
    aki_vec toes; // the way that a straight knee bends, at rest; zero to tell from the skeleton
    // The frame that meets the target, in the effector's own space.
    aki_vec effector_offset;
    aki_quat effector_turn;
    // Of a look-at: unit, and in that frame until aki_ik_prepare turns them to the effector's own.
    aki_vec forward, up;

    // aki_ik_prepare writes these, and the hash.
    uint32_t joint_count;
    uint32_t
        kind; // 0 but for two bones. Limbs of one kind hang from one joint, and can share lanes
    union {
        aki_ik_hinge hinge; // of two bones at rest, in the root's own space
        struct {
            aki_vec vertical; // of the body that looks, in model space
            double height;    // of its effector along the bones, in the effector's units
        };
    };
} aki_ik_setup;

// Everything is in model space.
typedef struct aki_ik_goal {
    const aki_ik_setup *setup;
    aki_vec position;
    double weight;     // above 0, at most 1
    aki_quat rotation; // unit
    bool has_pole;
    aki_vec pole; // a point
    // For a look-at.
    double max_angle;
    // Without a limit, this much of the weight follows a target all the way round, and the rest
    // lets go behind. Only a share of 0 or 1 is smooth as the target crosses there, and only one
    // that equals the weight is smooth as the weight reaches 1.
    double full_share;
} aki_ik_goal;

// These check a look-at's settings.
bool aki_ik_check_axis(ak_error *error, const char *name, aki_vec axis);
bool aki_ik_check_max_angle(ak_error *error, double radians);

// Two joints up for a goal with a position, but never a skeleton's root; else the effector itself.
uint32_t aki_ik_default_root(const ak_skeleton *skeleton, ak_ik_type type, uint32_t effector);

// Takes an effector offset that is given from the part, as users give it, to the pivot.
void aki_ik_offset_from_part(const ak_skeleton *skeleton, aki_ik_setup *setup);

// Measures the rest pose, once the rest of the setup is filled.
void aki_ik_prepare(const ak_skeleton *skeleton, aki_ik_setup *setup);

static inline bool aki_ik_moves_effector(ak_ik_type type) {
    return type == AK_IK_POSITION || type == AK_IK_TRANSFORM;
}

static inline bool aki_ik_turns_effector(ak_ik_type type) {
    return type == AK_IK_ROTATION || type == AK_IK_TRANSFORM;
}

static inline bool aki_ik_has_offset(const aki_ik_setup *setup) {
    return aki_dot(setup->effector_offset, setup->effector_offset) > 0;
}

// Whether they are like limbs on different sides, of which neither moves the other.
static inline bool aki_ik_are_siblings(const aki_ik_setup *a, const aki_ik_setup *b) {
    return a->kind != 0 && a->kind == b->kind && a->root != b->root;
}

// Enough for any chain, and a multiple of 64.
size_t aki_ik_scratch_size(const ak_skeleton *skeleton);

// Returns true when the goal left a direction open, so that a fixed one stood in.
bool aki_ik_solve(aki_posture posture, const aki_ik_goal *goal, void *scratch);

typedef struct aki_ik_task {
    aki_local_pose *pose;
    aki_ik_goal goal;
} aki_ik_task;

typedef struct aki_solvers aki_solvers;

#define AKI_IK_BATCH (2 * AKI_POSE_BATCH) // for the legs of a batch of models
_Static_assert(AKI_IK_BATCH <= 32, "a set of tasks is a word of bits");

// Up to AKI_IK_BATCH tasks, of which only siblings share a pose. The bits are those of
// aki_ik_solve.
void aki_ik_solve_together(const aki_solvers *solvers, const ak_skeleton *skeleton,
                           const aki_ik_task *tasks, uint32_t count, void *scratch);

// What is left to the target, whatever the weight. For a goal with a position it is a distance,
// measured after `model` is applied; otherwise it is in radians.
double aki_ik_error(aki_posture posture, const aki_ik_goal *goal, const aki_frame *model);
