#include "pose/skeleton.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/nearest.h"
#include "base/sized.h"
#include "base/text.h"
#include "base/vector.h"
#include "pose/keys.h"
#include "pose/namespaces.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define UNPLACED UINT32_MAX

static const ak_transform identity = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};

void ak_skeleton_def_init(ak_skeleton_def *def, size_t size) {
    aki_sized_write(def, size, &(ak_skeleton_def){0}, sizeof *def);
}

static ak_transform given_rest(const ak_skeleton_def *def, uint32_t joint) {
    ak_transform rest = identity;
    if (def->translations != NULL) {
        memcpy(rest.translation, &def->translations[3 * joint], sizeof rest.translation);
    }
    if (def->rotations != NULL) {
        memcpy(rest.rotation, &def->rotations[4 * joint], sizeof rest.rotation);
    }
    if (def->scales != NULL) {
        memcpy(rest.scale, &def->scales[3 * joint], sizeof rest.scale);
    }
    return rest;
}

static bool check_offset(ak_error *error, const float *offset) {
    return aki_check_values(error, "the offset", offset, AKI_OFFSET_FLOATS) &&
           aki_check_rotations(error, offset + 3, 1);
}

static bool check_joint(ak_error *error, const ak_skeleton_def *def, uint32_t joint) {
    ak_transform rest = given_rest(def, joint);
    return aki_check_range(error, "the parent", def->parents[joint], -1, def->joint_count - 1) &&
           aki_check_transform(error, &rest) &&
           (def->offsets == NULL || check_offset(error, &def->offsets[AKI_OFFSET_FLOATS * joint]));
}

static bool check_def(ak_error *error, const ak_skeleton_def *def) {
    if (def->joint_count == 0) {
        aki_describe(error, AK_ERROR_ARGUMENT, "a skeleton needs at least one joint");
        return false;
    }
    if (def->joint_count > AK_MAX_JOINTS) {
        aki_describe(error, AK_ERROR_LIMIT, "%u joints; the limit is %d", def->joint_count,
                     AK_MAX_JOINTS);
        return false;
    }
    if (!aki_check_pointer(error, "names", def->names) ||
        !aki_check_pointer(error, "parents", def->parents)) {
        return false;
    }
    for (uint32_t joint = 0; joint < def->joint_count; joint++) {
        if (!aki_check_name(error, "a joint's name", def->names[joint])) {
            return false;
        }
        ak_error cause;
        if (!check_joint(&cause, def, joint)) {
            aki_describe(error, cause.status, "joint \"%.100s\": %s", def->names[joint],
                         cause.message);
            return false;
        }
    }
    return true;
}

// Returns the skeleton with its arrays unfilled, but for the names.
static ak_skeleton *allocate(const ak_allocator *allocator, const ak_skeleton_def *def) {
    uint32_t count = def->joint_count;
    uint32_t block_count = (count + AKI_BLOCK - 1) / AKI_BLOCK;
    size_t size = sizeof(ak_skeleton);
    size_t rest_pose = aki_reserve(&size, block_count * sizeof(aki_local_pose));
    size_t slots = aki_reserve(&size, count * sizeof(aki_slot));
    size_t visits = aki_reserve(&size, count * sizeof(aki_visit));
    size_t heights = aki_reserve(&size, count * sizeof(aki_height));
    size_t slot_of = aki_reserve(&size, count * sizeof(uint32_t));
    size_t parents = aki_reserve(&size, count * sizeof(int32_t));
    size_t rest = aki_reserve(&size, count * sizeof(ak_transform));
    size_t names = aki_reserve(&size, count * sizeof(char *));
    size_t by_name = aki_reserve(&size, count * sizeof(char **));
    uint32_t table_size = 2;
    while (table_size < 2 * count) {
        table_size *= 2;
    }
    size_t name_table = aki_reserve(&size, table_size * sizeof(uint32_t));
    size_t offset_count = def->offsets != NULL ? count : 0;
    size_t offsets = aki_reserve(&size, offset_count * AKI_OFFSET_FLOATS * sizeof(float));
    size_t offset_matrices = aki_reserve(&size, offset_count * sizeof(aki_matrix));
    size_t texts = size;
    for (uint32_t joint = 0; joint < count; joint++) {
        size = aki_add_sizes(size, strlen(def->names[joint]) + 1);
    }

    ak_skeleton *skeleton = aki_object_create(allocator, size);
    if (skeleton == NULL) {
        return NULL;
    }
    skeleton->joint_count = count;
    skeleton->block_count = block_count;
    skeleton->rest_pose = aki_at(skeleton, rest_pose);
    skeleton->slots = aki_at(skeleton, slots);
    skeleton->visits = aki_at(skeleton, visits);
    skeleton->heights = aki_at(skeleton, heights);
    skeleton->slot_of = aki_at(skeleton, slot_of);
    skeleton->parents = aki_at(skeleton, parents);
    skeleton->rest = aki_at(skeleton, rest);
    skeleton->names = aki_at(skeleton, names);
    skeleton->by_name = aki_at(skeleton, by_name);
    skeleton->name_table = aki_at(skeleton, name_table);
    skeleton->name_mask = table_size - 1;
    if (offset_count > 0) {
        skeleton->offsets = aki_at(skeleton, offsets);
        skeleton->offset_matrices = aki_at(skeleton, offset_matrices);
    }
    char *cursor = aki_at(skeleton, texts);
    for (uint32_t joint = 0; joint < count; joint++) {
        skeleton->names[joint] = aki_pack_text(&cursor, def->names[joint]);
    }
    return skeleton;
}

static int compare_names(const void *left, const void *right) {
    return aki_compare_names(**(const char **const *)left, **(const char **const *)right);
}

// The cell that holds the name, or else the empty one where it belongs.
static uint32_t *cell_of(const ak_skeleton *skeleton, const char *name, uint64_t hash) {
    for (;; hash++) {
        uint32_t *cell = &skeleton->name_table[hash & skeleton->name_mask];
        if (*cell == 0 || strcmp(skeleton->names[*cell - 1], name) == 0) {
            return cell;
        }
    }
}

static bool index_names(ak_error *error, ak_skeleton *skeleton) {
    const char ***by_name = skeleton->by_name;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        const char *name = skeleton->names[joint];
        uint32_t *cell = cell_of(skeleton, name, aki_hash_text(0, name));
        if (*cell != 0) {
            aki_describe(error, AK_ERROR_ARGUMENT, "two joints are named \"%.100s\"", name);
            return false;
        }
        *cell = joint + 1;
        by_name[joint] = &skeleton->names[joint];
    }
    qsort(by_name, skeleton->joint_count, sizeof *by_name, compare_names);
    return true;
}

typedef struct family {
    int32_t first_child;
    int32_t next_sibling;
} family;

// Walks depth first without a stack, so that a long chain is no danger. Joints in or below a cycle
// are never reached, and stay UNPLACED.
static void place_joints(ak_skeleton *skeleton, family *families) {
    const int32_t *parents = skeleton->parents;
    int32_t joint = -1; // the first root
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        families[i] = (family){-1, -1};
        skeleton->slot_of[i] = UNPLACED;
    }
    for (int32_t i = (int32_t)skeleton->joint_count - 1; i >= 0; i--) {
        int32_t *first = parents[i] < 0 ? &joint : &families[parents[i]].first_child;
        families[i].next_sibling = *first;
        *first = i;
    }
    for (uint32_t slot = 0; joint >= 0; slot++) {
        int32_t parent = parents[joint] < 0 ? -1 : (int32_t)skeleton->slot_of[parents[joint]];
        skeleton->slots[slot] = (aki_slot){(uint32_t)joint, parent};
        skeleton->slot_of[joint] = slot;
        int32_t next = families[joint].first_child;
        for (; next < 0 && joint >= 0; joint = parents[joint]) {
            next = families[joint].next_sibling;
        }
        joint = next;
    }
}

static aki_visit visit_of(const ak_skeleton *skeleton, uint32_t joint) {
    int32_t parent = skeleton->parents[joint];
    uint32_t slot = skeleton->slot_of[joint];
    return (aki_visit){
        .matrix = 16 * joint,
        .parent = 16 * (parent < 0 ? skeleton->joint_count : (uint32_t)parent),
        .local = slot / AKI_BLOCK * 12 * AKI_BLOCK + aki_quad_place(slot % AKI_BLOCK),
    };
}

static void order_visits(ak_skeleton *skeleton, const family *families) {
    aki_visit *end = skeleton->visits;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        if (skeleton->parents[joint] < 0) {
            *end++ = visit_of(skeleton, joint);
        }
    }
    for (const aki_visit *visit = skeleton->visits; visit < end; visit++) {
        for (int32_t child = families[visit->matrix / 16].first_child; child >= 0;
             child = families[child].next_sibling) {
            *end++ = visit_of(skeleton, (uint32_t)child);
        }
    }
}

static bool assign_slots(ak_error *error, ak_skeleton *skeleton) {
    uint32_t count = skeleton->joint_count;
    family *families = aki_allocate(&skeleton->object.allocator, count * sizeof *families);
    if (families == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return false;
    }
    place_joints(skeleton, families);
    order_visits(skeleton, families);
    aki_free(&skeleton->object.allocator, families, count * sizeof *families);

    for (uint32_t joint = 0; joint < count; joint++) {
        if (skeleton->slot_of[joint] == UNPLACED) {
            uint32_t in_cycle = joint;
            for (uint32_t i = 0; i < count; i++) {
                in_cycle = (uint32_t)skeleton->parents[in_cycle];
            }
            aki_describe(error, AK_ERROR_ARGUMENT,
                         "the parents form a cycle: joint \"%.100s\" is its own ancestor",
                         skeleton->names[in_cycle]);
            return false;
        }
    }
    return true;
}

static void write_rest_slot(ak_skeleton *skeleton, uint32_t slot, const ak_transform *rest) {
    aki_write_slot(skeleton->rest_pose, slot, AKI_TRANSLATION, rest->translation);
    aki_write_slot(skeleton->rest_pose, slot, AKI_ROTATION, rest->rotation);
    aki_write_slot(skeleton->rest_pose, slot, AKI_SCALE, rest->scale);
}

static void fill_rest_pose(ak_skeleton *skeleton, const ak_skeleton_def *def) {
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        ak_transform rest = given_rest(def, joint);
        aki_make_unit(rest.rotation);
        for (int i = 0; i < 4; i++) {
            rest.rotation[i] = aki_flush_to_zero(rest.rotation[i]);
        }
        for (int i = 0; i < 3; i++) {
            // Turns -0 into 0, as the mixer would when it adds a track that has no share.
            rest.translation[i] += 0.0F;
            rest.scale[i] += 0.0F;
            if (fabsf(rest.translation[i]) > skeleton->longest_bone) {
                skeleton->longest_bone = fabsf(rest.translation[i]);
            }
        }
        skeleton->rest[joint] = rest;
        write_rest_slot(skeleton, skeleton->slot_of[joint], &rest);
    }
    for (uint32_t slot = skeleton->joint_count; slot % AKI_BLOCK != 0; slot++) {
        write_rest_slot(skeleton, slot, &identity);
    }
}

static void fill_offsets(ak_skeleton *skeleton, const float *offsets) {
    memcpy(skeleton->offsets, offsets, skeleton->joint_count * sizeof *skeleton->offsets);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        float *offset = skeleton->offsets[joint];
        aki_make_unit(offset + 3);
        mat3 columns;
        glm_quat_mat3((versor){offset[3], offset[4], offset[5], offset[6]}, columns);
        for (int row = 0; row < 3; row++) {
            memcpy(skeleton->offset_matrices[joint].m[row],
                   (float[]){columns[0][row], columns[1][row], columns[2][row], offset[row]},
                   4 * sizeof(float));
        }
    }
}

static void find_ground(ak_skeleton *skeleton) {
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        aki_slot slot = skeleton->slots[i];
        aki_frame local = aki_rest_frame(skeleton, slot.joint);
        aki_height above =
            slot.parent < 0 ? (aki_height){{0, 1, 0}, 0} : skeleton->heights[slot.parent];
        skeleton->heights[i] = (aki_height){
            {aki_dot(above.up, local.axes[0]), aki_dot(above.up, local.axes[1]),
             aki_dot(above.up, local.axes[2])},
            aki_dot(above.up, local.position) + above.y,
        };
        skeleton->ground = aki_min(skeleton->ground, skeleton->heights[i].y);
    }
}

static uint64_t hash_content(const ak_skeleton *skeleton) {
    uint64_t hash = aki_hash_bytes(0, skeleton->rest, skeleton->joint_count * sizeof(ak_transform));
    if (skeleton->offsets != NULL) {
        hash = aki_hash_bytes(hash, skeleton->offsets,
                              skeleton->joint_count * sizeof *skeleton->offsets);
    }
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        hash = aki_hash_word(hash, (uint32_t)skeleton->parents[joint]);
        hash = aki_hash_text(hash, skeleton->names[joint]);
    }
    return hash;
}

static void release_lists(aki_object *object) {
    ak_skeleton *skeleton = (ak_skeleton *)object;
    aki_release(skeleton->skins);
    aki_release(skeleton->morphs);
    aki_release(skeleton->properties);
    aki_release(skeleton->attachments);
    aki_release(skeleton->roles);
}

ak_skeleton *aki_skeleton_of_joints(ak_error *error, const ak_skeleton_def *def) {
    ak_allocator allocator;
    if (!aki_choose_allocator(error, def->allocator, &allocator) || !check_def(error, def)) {
        return NULL;
    }
    ak_skeleton *skeleton = allocate(&allocator, def);
    if (skeleton == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    skeleton->object.finalize = release_lists;
    memcpy(skeleton->parents, def->parents, def->joint_count * sizeof(int32_t));
    if (!index_names(error, skeleton) || !assign_slots(error, skeleton)) {
        aki_release(skeleton);
        return NULL;
    }
    fill_rest_pose(skeleton, def);
    find_ground(skeleton);
    if (def->offsets != NULL) {
        fill_offsets(skeleton, def->offsets);
    }
    skeleton->object.hash = skeleton->joints_hash = hash_content(skeleton);
    return skeleton;
}

ak_skeleton *ak_skeleton_retain(const ak_skeleton *skeleton) {
    return aki_retain(skeleton);
}

void ak_skeleton_release(const ak_skeleton *skeleton) {
    aki_release(skeleton);
}

uint32_t ak_skeleton_joint_count(const ak_skeleton *skeleton) {
    return skeleton != NULL ? skeleton->joint_count : 0;
}

const char *const *ak_skeleton_names(const ak_skeleton *skeleton) {
    return skeleton != NULL ? skeleton->names : NULL;
}

const int32_t *ak_skeleton_parents(const ak_skeleton *skeleton) {
    return skeleton != NULL ? skeleton->parents : NULL;
}

const ak_transform *ak_skeleton_rest_pose(const ak_skeleton *skeleton) {
    return skeleton != NULL ? skeleton->rest : NULL;
}

const float *ak_skeleton_offsets(const ak_skeleton *skeleton) {
    return skeleton != NULL ? (const float *)skeleton->offsets : NULL;
}

void aki_apply_rest(const ak_skeleton *skeleton, uint32_t slot, aki_property property,
                    float value[4]) {
    ak_transform rest = skeleton->rest[skeleton->slots[slot].joint];
    versor turn = {rest.rotation[0], rest.rotation[1], rest.rotation[2], rest.rotation[3]};
    if (property == AKI_ROTATION) {
        versor product;
        glm_quat_mul(turn, (versor){value[0], value[1], value[2], value[3]}, product);
        memcpy(value, product, sizeof product);
        aki_make_unit(value);
        return;
    }
    glm_vec3_mul(rest.scale, value, value);
    if (property == AKI_TRANSLATION) {
        glm_quat_rotatev(turn, value, value);
        glm_vec3_add(rest.translation, value, value);
    }
    // Each factor may be as large as AK_MAX_MAGNITUDE, and the mixer counts on no more.
    glm_vec3_clamp(value, -(float)AK_MAX_MAGNITUDE, (float)AK_MAX_MAGNITUDE);
}

int32_t aki_skeleton_find(const ak_skeleton *skeleton, const char *name) {
    return (int32_t)*cell_of(skeleton, name, aki_hash_text(0, name)) - 1;
}

int32_t aki_skeleton_find_text(const ak_skeleton *skeleton, const aki_text *name) {
    return (int32_t)*cell_of(skeleton, name->chars, name->object.hash) - 1;
}

int32_t ak_skeleton_find(const ak_skeleton *skeleton, const char *name, ak_error *error) {
    if (!aki_check_pointer(error, "skeleton", skeleton) ||
        !aki_check_text(error, "a joint's name", name)) {
        return -1;
    }
    int32_t joint = aki_skeleton_find(skeleton, name);
    if (joint < 0 && error != NULL) {
        aki_nearest nearest = {.typed = name};
        for (uint32_t i = 0; i < skeleton->joint_count; i++) {
            aki_nearest_offer(&nearest, skeleton->names[i]);
        }
        aki_describe(error, AK_ERROR_NOT_FOUND, "unknown joint \"%.100s\"%s", name,
                     aki_nearest_hint(&nearest));
    }
    return joint;
}
