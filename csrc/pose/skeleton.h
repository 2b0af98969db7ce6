#pragma once

#include "base/geometry.h"
#include "base/text.h"
#include "pose/layout.h"
#include "pose/skeleton_lists.h"

// A joint in the order that poses hold them: depth first, so that a limb shares a block.
typedef struct aki_slot {
    uint32_t joint;
    int32_t parent; // an earlier slot, or -1
} aki_slot;

// A joint in the order that its matrix is worked out: breadth first, so that few wait for the one
// before. The places count floats.
typedef struct aki_visit {
    uint32_t matrix; // among 4x4 matrices by joint
    uint32_t parent; // likewise; for a root, just after them
    uint32_t local;  // its first row, among three sets of quads for each block
} aki_visit;

enum {
    AKI_OFFSET_FLOATS = 7
};

// The top three rows of a matrix.
typedef struct aki_matrix {
    float m[3][4];
} aki_matrix;

// The Y row of a joint's matrix in model space.
typedef struct aki_height {
    aki_vec up;
    double y;
} aki_height;

struct ak_skeleton {
    aki_object object;
    uint32_t joint_count;
    uint32_t block_count;

    // By joint, in the user's order.
    const char **names;
    int32_t *parents;
    ak_transform *rest;
    uint32_t *slot_of;
    float (*offsets)[AKI_OFFSET_FLOATS]; // NULL without any, as the next is
    aki_matrix *offset_matrices;

    aki_slot *slots;
    aki_visit *visits;
    aki_height *heights;       // by slot, at rest
    aki_local_pose *rest_pose; // the slots that pad the last block hold the identity
    const char ***by_name;     // pointers into `names`, sorted with aki_compare_names
    uint32_t *name_table;      // joints plus 1, by the hash of their names; at most half full
    uint32_t name_mask;
    double
        ground; // the Y of its lowest joint at rest if that is below 0, as when the hips are at 0
    float longest_bone; // the largest component of any rest translation

    uint64_t joints_hash; // of all above; the object's also has morphs, properties and attachments
    aki_skin_list *skins;
    aki_morph_list *morphs;
    aki_rest_property_list *properties;
    aki_attachment_list *attachments;
    aki_role_list *roles;
};

// A skeleton without the definition's lists, or NULL once it has written `error`.
ak_skeleton *aki_skeleton_of_joints(ak_error *error, const ak_skeleton_def *def);

// A joint's index, or -1.
int32_t aki_skeleton_find(const ak_skeleton *skeleton, const char *name);
int32_t aki_skeleton_find_text(const ak_skeleton *skeleton, const aki_text *name);

// Turns a value that acts after a slot's rest pose into one that replaces it. That is linear, so it
// may be done before interpolating or after.
void aki_apply_rest(const ak_skeleton *skeleton, uint32_t slot, aki_property property,
                    float value[4]);

// A joint at rest, relative to its parent.
static inline aki_frame aki_rest_frame(const ak_skeleton *skeleton, uint32_t joint) {
    const ak_transform *rest = &skeleton->rest[joint];
    return aki_frame_of(aki_vec_from_floats(rest->translation),
                        aki_quat_from_floats(rest->rotation), aki_vec_from_floats(rest->scale));
}

// Whether they have the same joints, as when a file is loaded twice.
static inline bool aki_same_skeleton(const ak_skeleton *a, const ak_skeleton *b) {
    return a == b || (a != NULL && b != NULL && a->joints_hash == b->joints_hash &&
                      a->joint_count == b->joint_count && a->object.size == b->object.size);
}
