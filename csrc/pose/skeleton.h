#pragma once

#include "base/object.h"
#include "pose/layout.h"

// A joint in the order that the kernels visit them: depth first, so that a limb shares a block.
typedef struct aki_slot {
    uint32_t joint;
    int32_t parent; // an earlier slot, or -1
} aki_slot;

struct ak_skeleton {
    aki_object object;
    uint32_t joint_count;
    uint32_t block_count;

    // By joint, in the user's order.
    const char **names;
    int32_t *parents;
    ak_transform *rest;
    uint32_t *slot_of;

    aki_slot *slots;
    aki_local_pose *rest_pose; // the slots that pad the last block hold the identity
    const char ***by_name;     // pointers into `names`, sorted
    float longest_bone;        // the largest component of any rest translation
};

// A joint's index, or -1.
int32_t aki_skeleton_find(const ak_skeleton *skeleton, const char *name);

// Loading a file twice gives two skeletons, which are as good as one.
static inline bool aki_same_skeleton(const ak_skeleton *a, const ak_skeleton *b) {
    return a == b || (a != NULL && b != NULL && a->object.hash == b->object.hash &&
                      a->joint_count == b->joint_count && a->object.size == b->object.size);
}
