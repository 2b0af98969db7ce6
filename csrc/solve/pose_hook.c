// The modifier that hands a pose to the host.
#include "base/error.h"
#include "base/sized.h"
#include "pose/keys.h"
#include "solve/modifier.h"

typedef struct pose_hook {
    ak_modifier modifier;
    ak_pose_hook *hook;
    void *context;
    uint32_t joints[];
} pose_hook;

static bool is_same_rotation(const float a[4], const float b[4]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3];
}

// A rotation that the hook left alone is not normalised again, and so keeps its bits.
static void write_joint(aki_posture posture, uint32_t joint, ak_transform local) {
    float before[4];
    aki_pose_get(posture.skeleton, posture.pose, joint, AKI_ROTATION, before);
    if (!is_same_rotation(before, local.rotation)) {
        aki_make_unit(local.rotation);
        aki_pose_set(posture.skeleton, posture.pose, joint, AKI_ROTATION, local.rotation);
    }
    aki_pose_set(posture.skeleton, posture.pose, joint, AKI_TRANSLATION, local.translation);
    aki_pose_set(posture.skeleton, posture.pose, joint, AKI_SCALE, local.scale);
}

static void apply(const ak_modifier *modifier, const aki_modifier_input *input) {
    const pose_hook *self = (const pose_hook *)modifier;
    const ak_hook_pose *pose = input->for_hook;
    ak_hook_pose lent = *pose; // so that only what it writes to `locals` counts
    if (self->hook(self->context, &lent) && ak_hook_pose_check(pose, NULL) == AK_OK) {
        for (uint32_t joint = 0; joint < pose->joint_count; joint++) {
            write_joint(input->posture, joint, pose->locals[joint]);
        }
    }
}

static const ak_pose_hook_def defaults = {.after_ik = true};

void ak_pose_hook_def_init(ak_pose_hook_def *def, size_t size) {
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

ak_modifier *ak_pose_hook_create(const ak_pose_hook_def *def, ak_error *error) {
    ak_pose_hook_def given = defaults;
    if (!aki_sized_read(error, "ak_pose_hook_def", &given, sizeof given, def) ||
        !aki_check_pointer(error, "skeleton", given.skeleton)) {
        return NULL;
    }
    if (given.hook == NULL) {
        aki_describe(error, AK_ERROR_ARGUMENT, "hook is NULL");
        return NULL;
    }
    uint32_t count = given.skeleton->joint_count;
    pose_hook *self = aki_modifier_create(error, given.allocator, given.skeleton, "pose hook",
                                          sizeof *self + count * sizeof *self->joints);
    if (self == NULL) {
        return NULL;
    }
    self->hook = given.hook;
    self->context = given.context;
    for (uint32_t joint = 0; joint < count; joint++) {
        self->joints[joint] = joint;
    }
    ak_modifier *modifier = &self->modifier;
    modifier->joints = self->joints;
    modifier->joint_count = count;
    modifier->scratch_size = count * sizeof(ak_transform);
    modifier->after_ik = given.after_ik;
    modifier->is_hook = true;
    modifier->needs_calling_thread = !given.thread_safe;
    modifier->apply = apply;
    aki_modifier_hash(modifier, &given.after_ik, sizeof given.after_ik);
    return modifier;
}
