// A pose hook is a modifier that runs the host's own pass over a pose, such as a ragdoll. Give it
// to ak_rig_modify: its weight, fade and mask then blend the pass in, in local space.
#pragma once

#include "animkit/modifiers.h"
#include "animkit/world.h"

AK_BEGIN_DECLS

// What a hook is given. It lasts until the hook returns.
typedef struct ak_hook_pose {
    size_t size; // as the library has it
    const ak_skeleton *skeleton;

    // In and out: each joint relative to its parent, in the skeleton's order. A rotation that is
    // written may have any length but zero.
    ak_transform *locals;
    uint32_t joint_count;

    ak_node_id model;
    uint64_t user_data; // the model's
    ak_time time;
    double position[3]; // these three place the model in the world
    double rotation[4];
    double scale[3];
} ak_hook_pose;

// Called whenever the model's pose is worked out and the weight is above 0: for poses, joint reads
// and held nodes, in a step or outside one. That may be several times a frame or never, so it
// should not advance anything. It must call no function that takes this world, though it may use
// assets and the three functions below. Most calls that break this rule get AK_ERROR_STATE.
//
// If it returns false, or leaves a pose that fails ak_hook_pose_check, all that it wrote is
// dropped, and the call that reached it goes on as without the hook.
typedef bool ak_pose_hook(void *context, ak_hook_pose *pose);

typedef struct ak_pose_hook_def {
    size_t size;
    const ak_allocator *allocator;
    const ak_skeleton *skeleton;
    ak_pose_hook *hook;
    void *context; // must outlive the modifier, which a snapshot may hold

    bool after_ik; // true by default. With false, IK acts on what the hook leaves

    // Lets the tasks of ak_world_poses call it, several at once. By default it runs only on the
    // thread that called the world.
    bool thread_safe;
} ak_pose_hook_def;

AK_API void ak_pose_hook_def_init(ak_pose_hook_def *def, size_t size);
AK_API ak_modifier *ak_pose_hook_create(const ak_pose_hook_def *def, ak_error *error);

typedef enum ak_space {
    AK_SPACE_MODEL = 0,
    AK_SPACE_WORLD = 1,
} ak_space;

// Where `locals` put a joint now, with mirrors and parts' offsets counted as by ak_joint_read. It
// writes three numbers and four, and either may be NULL. The cost grows with the joint's depth.
AK_API ak_status ak_hook_pose_get(const ak_hook_pose *pose, uint32_t joint, ak_space space,
                                  double *position, double *rotation, ak_error *error);

// The inverse: changes one joint of `locals` to put it there. With a NULL position it turns about
// its pivot, and with a NULL rotation it only moves. Its descendants follow, so set parents first.
AK_API ak_status ak_hook_pose_set(ak_hook_pose *pose, uint32_t joint, ak_space space,
                                  const double *position, const double *rotation, ak_error *error);

// Fails, naming the joint, for a number in `locals` that is not finite or is beyond
// AK_MAX_MAGNITUDE, and for a rotation of no length.
AK_API ak_status ak_hook_pose_check(const ak_hook_pose *pose, ak_error *error);

AK_END_DECLS
