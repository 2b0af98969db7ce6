#include "pose/skeleton_lists.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/sized.h"
#include "pose/keys.h"
#include "pose/skeleton.h"

#include <stdlib.h>
#include <string.h>

static bool check_list(ak_error *error, const char *what, const void *items, uint32_t count) {
    if (count > AK_MAX_JOINTS) {
        aki_describe(error, AK_ERROR_LIMIT, "%u %s; the limit is %d", count, what, AK_MAX_JOINTS);
        return false;
    }
    return count == 0 || aki_check_pointer(error, what, items);
}

static bool check_joint(ak_error *error, const ak_skeleton *skeleton, const char *joint) {
    return ak_skeleton_find(skeleton, joint, error) >= 0;
}

// The skeleton's own copy of a name that it is known to have.
static const char *own_name(const ak_skeleton *skeleton, const char *joint) {
    return skeleton->names[aki_skeleton_find(skeleton, joint)];
}

static bool blame(ak_error *error, const char *kind, const char *name, const ak_error *cause) {
    aki_describe(error, cause->status, "%s \"%.100s\": %s", kind, name, cause->message);
    return false;
}

// Stops at SIZE_MAX, as aki_add_sizes does.
static size_t array_size(uint64_t count, size_t item_size) {
    return count > SIZE_MAX / item_size ? SIZE_MAX : (size_t)count * item_size;
}

static void *create_list(ak_error *error, const ak_skeleton *skeleton, size_t size) {
    void *list = aki_object_create(&skeleton->object.allocator, size);
    if (list == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
    }
    return list;
}

static void *pack(char **cursor, const void *data, size_t bytes) {
    void *copy = *cursor;
    if (bytes > 0) {
        memcpy(copy, data, bytes);
    }
    *cursor += bytes;
    return copy;
}

// Skins -------------------------------------------------------------------------------------------

void ak_skin_init(ak_skin *skin, size_t size) {
    aki_sized_write(skin, size, &(ak_skin){.name = ""}, sizeof *skin);
}

bool aki_read_skin(ak_error *error, const ak_skeleton *skeleton, const void *given, ak_skin *skin) {
    ak_skin_init(skin, sizeof *skin);
    if (!aki_sized_read(error, "ak_skin", skin, sizeof *skin, given) ||
        !aki_check_text(error, "a skin's name", skin->name)) {
        return false;
    }
    ak_error cause;
    uint32_t count = skin->joint_count;
    bool valid = check_list(&cause, "joints", skin->joints, count) &&
                 check_list(&cause, "inverse_binds", skin->inverse_binds, count);
    for (size_t i = 0; valid && i < count; i++) {
        valid =
            check_joint(&cause, skeleton, skin->joints[i]) &&
            aki_check_values(&cause, "an inverse bind matrix", skin->inverse_binds + 16 * i, 16);
    }
    return valid || blame(error, "skin", skin->name, &cause);
}

bool aki_skeleton_add_skins(ak_error *error, ak_skeleton *skeleton, const ak_skin *skins,
                            uint32_t count) {
    if (count == 0 || !check_list(error, "skins", skins, count)) {
        return count == 0;
    }
    uint64_t entries = 0;
    size_t letters = 0;
    for (uint32_t i = 0; i < count; i++) {
        ak_skin skin;
        if (!aki_read_skin(error, skeleton, aki_sized_item(skins, i), &skin)) {
            return false;
        }
        entries += skin.joint_count;
        letters = aki_add_sizes(letters, strlen(skin.name) + 1);
    }
    size_t size = sizeof(aki_skin_list) + count * sizeof(ak_skin);
    size_t joints_at = aki_reserve(&size, array_size(entries, sizeof(char *)));
    size_t binds_at = aki_reserve(&size, array_size(entries, sizeof(float[16])));
    aki_skin_list *list = skeleton->skins =
        create_list(error, skeleton, aki_add_sizes(size, letters));
    if (list == NULL) {
        return false;
    }
    const char **joints = aki_at(list, joints_at);
    char *binds = aki_at(list, binds_at);
    char *texts = aki_at(list, size);
    for (; list->count < count; list->count++) {
        ak_skin *skin = &list->items[list->count];
        (void)aki_read_skin(NULL, skeleton, aki_sized_item(skins, list->count), skin);
        for (uint32_t i = 0; i < skin->joint_count; i++) {
            joints[i] = own_name(skeleton, skin->joints[i]);
        }
        skin->size = sizeof *skin;
        skin->name = aki_pack_text(&texts, skin->name);
        skin->joints = joints;
        skin->inverse_binds =
            pack(&binds, skin->inverse_binds, skin->joint_count * sizeof(float[16]));
        joints += skin->joint_count;
    }
    return true;
}

uint32_t ak_skeleton_skin_count(const ak_skeleton *skeleton) {
    return skeleton != NULL && skeleton->skins != NULL ? skeleton->skins->count : 0;
}

const ak_skin *ak_skeleton_skin(const ak_skeleton *skeleton, uint32_t index) {
    return index < ak_skeleton_skin_count(skeleton) ? &skeleton->skins->items[index] : NULL;
}

// Morph weights -----------------------------------------------------------------------------------

void ak_morph_init(ak_morph *morph, size_t size) {
    aki_sized_write(morph, size, &(ak_morph){0}, sizeof *morph);
}

static bool read_morph(ak_error *error, const ak_skeleton *skeleton, const void *given,
                       ak_morph *morph) {
    *morph = (ak_morph){0};
    if (!aki_sized_read(error, "ak_morph", morph, sizeof *morph, given) ||
        !check_joint(error, skeleton, morph->joint)) {
        return false;
    }
    ak_error cause;
    bool valid =
        aki_check_range(&cause, "the number of weights", morph->count, 1, AK_MAX_KEY_WIDTH) &&
        aki_check_pointer(&cause, "weights", morph->weights);
    for (uint32_t i = 0; valid && i < morph->count; i++) {
        valid = aki_check_range(&cause, "a morph weight", morph->weights[i], -AK_MAX_MAGNITUDE,
                                AK_MAX_MAGNITUDE);
    }
    return valid || blame(error, "joint", morph->joint, &cause);
}

bool aki_skeleton_add_morphs(ak_error *error, ak_skeleton *skeleton, const ak_morph *morphs,
                             uint32_t count) {
    if (count == 0 || !check_list(error, "morphs", morphs, count)) {
        return count == 0;
    }
    size_t size = sizeof(aki_morph_list) + count * sizeof(ak_morph);
    size_t by_joint_at = aki_reserve(&size, skeleton->joint_count * sizeof(ak_morph *));
    size_t weights_at = aki_reserve(&size, 0);
    for (uint32_t i = 0; i < count; i++) {
        ak_morph morph;
        if (!read_morph(error, skeleton, aki_sized_item(morphs, i), &morph)) {
            return false;
        }
        size = aki_add_sizes(size, morph.count * sizeof(double));
    }
    aki_morph_list *list = skeleton->morphs = create_list(error, skeleton, size);
    if (list == NULL) {
        return false;
    }
    list->by_joint = aki_at(list, by_joint_at);
    char *weights = aki_at(list, weights_at);
    for (; list->count < count; list->count++) {
        ak_morph *morph = &list->items[list->count];
        (void)read_morph(NULL, skeleton, aki_sized_item(morphs, list->count), morph);
        int32_t joint = aki_skeleton_find(skeleton, morph->joint);
        if (list->by_joint[joint] != NULL) {
            aki_describe(error, AK_ERROR_ARGUMENT, "joint \"%.100s\" has morph weights twice",
                         morph->joint);
            return false;
        }
        size_t bytes = morph->count * sizeof(double);
        list->by_joint[joint] = morph;
        morph->size = sizeof *morph;
        morph->joint = skeleton->names[joint];
        morph->weights = pack(&weights, morph->weights, bytes);
        skeleton->object.hash = aki_hash_bytes(aki_hash_text(skeleton->object.hash, morph->joint),
                                               morph->weights, bytes);
    }
    return true;
}

uint32_t ak_skeleton_morph_count(const ak_skeleton *skeleton) {
    return skeleton != NULL && skeleton->morphs != NULL ? skeleton->morphs->count : 0;
}

const ak_morph *ak_skeleton_morph(const ak_skeleton *skeleton, uint32_t index) {
    return index < ak_skeleton_morph_count(skeleton) ? &skeleton->morphs->items[index] : NULL;
}

const ak_morph *aki_skeleton_morph(const ak_skeleton *skeleton, const char *joint) {
    int32_t index = skeleton->morphs != NULL ? aki_skeleton_find(skeleton, joint) : -1;
    return index >= 0 ? skeleton->morphs->by_joint[index] : NULL;
}

// Rest properties ---------------------------------------------------------------------------------

void ak_rest_property_init(ak_rest_property *property, size_t size) {
    aki_sized_write(property, size, &(ak_rest_property){.joint = "", .count = 1}, sizeof *property);
}

static bool check_property_numbers(ak_error *error, const ak_rest_property *property) {
    uint32_t widest = property->is_bool ? 1 : AK_MAX_KEY_WIDTH;
    bool valid = aki_check_range(error, "the count of numbers", property->count, 1, widest) &&
                 aki_check_pointer(error, "numbers", property->numbers);
    for (uint32_t i = 0; valid && i < property->count; i++) {
        valid = aki_check_range(error, "a number", property->numbers[i], -AK_MAX_MAGNITUDE,
                                AK_MAX_MAGNITUDE);
    }
    if (valid && property->is_bool && property->numbers[0] != 0 && property->numbers[0] != 1) {
        aki_describe(error, AK_ERROR_ARGUMENT, "a bool must be 0 or 1");
        return false;
    }
    return valid;
}

static bool read_property(ak_error *error, const ak_skeleton *skeleton, const void *given,
                          ak_rest_property *property) {
    ak_rest_property_init(property, sizeof *property);
    if (!aki_sized_read(error, "ak_rest_property", property, sizeof *property, given) ||
        !aki_check_name(error, "a property's name", property->name) ||
        !aki_check_text(error, "a property's joint", property->joint)) {
        return false;
    }
    ak_error cause;
    return ((property->joint[0] == 0 || check_joint(&cause, skeleton, property->joint)) &&
            check_property_numbers(&cause, property)) ||
           blame(error, "property", property->name, &cause);
}

static int compare_properties(const void *left, const void *right) {
    const ak_rest_property *a = left;
    const ak_rest_property *b = right;
    int order = strcmp(a->joint, b->joint);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static bool index_properties(ak_error *error, ak_skeleton *skeleton) {
    aki_rest_property_list *list = skeleton->properties;
    qsort(list->items, list->count, sizeof(ak_rest_property), compare_properties);
    for (const ak_rest_property *each = list->items; each < list->items + list->count; each++) {
        if (each > list->items && compare_properties(each - 1, each) == 0) {
            aki_describe(error, AK_ERROR_ARGUMENT, "\"%.100s\" has property \"%.100s\" twice",
                         each->joint, each->name);
            return false;
        }
        uint64_t hash =
            aki_hash_text(aki_hash_text(skeleton->object.hash, each->joint), each->name);
        hash = aki_hash_bytes(hash, &each->is_bool, sizeof each->is_bool);
        skeleton->object.hash = aki_hash_bytes(hash, each->numbers, each->count * sizeof(double));
    }
    return true;
}

bool aki_skeleton_add_properties(ak_error *error, ak_skeleton *skeleton,
                                 const ak_rest_property *properties, uint32_t count) {
    if (count == 0 || !check_list(error, "properties", properties, count)) {
        return count == 0;
    }
    uint64_t entries = 0;
    size_t letters = 0;
    for (uint32_t i = 0; i < count; i++) {
        ak_rest_property property;
        if (!read_property(error, skeleton, aki_sized_item(properties, i), &property)) {
            return false;
        }
        entries += property.count;
        letters = aki_add_sizes(letters, strlen(property.name) + 1);
    }
    size_t size = sizeof(aki_rest_property_list) + count * sizeof(ak_rest_property);
    size_t numbers_at = aki_reserve(&size, array_size(entries, sizeof(double)));
    aki_rest_property_list *list = create_list(error, skeleton, aki_add_sizes(size, letters));
    if (list == NULL) {
        return false;
    }
    skeleton->properties = list;
    char *numbers = aki_at(list, numbers_at);
    char *texts = aki_at(list, size);
    for (; list->count < count; list->count++) {
        ak_rest_property *property = &list->items[list->count];
        (void)read_property(NULL, skeleton, aki_sized_item(properties, list->count), property);
        property->size = sizeof *property;
        property->joint = property->joint[0] == 0 ? "" : own_name(skeleton, property->joint);
        property->name = aki_pack_text(&texts, property->name);
        property->numbers = pack(&numbers, property->numbers, property->count * sizeof(double));
    }
    return index_properties(error, skeleton);
}

uint32_t ak_skeleton_property_count(const ak_skeleton *skeleton) {
    return skeleton != NULL && skeleton->properties != NULL ? skeleton->properties->count : 0;
}

const ak_rest_property *ak_skeleton_property(const ak_skeleton *skeleton, uint32_t index) {
    return index < ak_skeleton_property_count(skeleton) ? &skeleton->properties->items[index]
                                                        : NULL;
}

const ak_rest_property *aki_skeleton_property(const ak_skeleton *skeleton, const char *joint,
                                              const char *name) {
    uint32_t count = ak_skeleton_property_count(skeleton);
    const ak_rest_property key = {.joint = joint, .name = name};
    return count > 0
               ? bsearch(&key, skeleton->properties->items, count, sizeof key, compare_properties)
               : NULL;
}

// Attachments -------------------------------------------------------------------------------------

void ak_attachment_init(ak_attachment *attachment, size_t size) {
    aki_sized_write(attachment, size, &(ak_attachment){.rotation = {0, 0, 0, 1}},
                    sizeof *attachment);
}

static bool read_attachment(ak_error *error, const ak_skeleton *skeleton, const void *given,
                            ak_attachment *attachment) {
    ak_attachment_init(attachment, sizeof *attachment);
    if (!aki_sized_read(error, "ak_attachment", attachment, sizeof *attachment, given) ||
        !aki_check_name(error, "an attachment's name", attachment->name)) {
        return false;
    }
    if (aki_skeleton_find(skeleton, attachment->name) >= 0) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "a joint and an attachment are both named \"%.100s\"", attachment->name);
        return false;
    }
    ak_error cause;
    return (check_joint(&cause, skeleton, attachment->joint) &&
            aki_check_values(&cause, "the position", attachment->position, 3) &&
            aki_check_values(&cause, "the rotation", attachment->rotation, 4) &&
            aki_check_rotations(&cause, attachment->rotation, 1)) ||
           blame(error, "attachment", attachment->name, &cause);
}

static int compare_attachments(const void *left, const void *right) {
    return strcmp((*(const ak_attachment *const *)left)->name,
                  (*(const ak_attachment *const *)right)->name);
}

static bool index_attachments(ak_error *error, aki_attachment_list *list) {
    const ak_attachment **sorted = list->by_name;
    qsort(sorted, list->count, sizeof(ak_attachment *), compare_attachments);
    for (uint32_t i = 1; i < list->count; i++) {
        if (compare_attachments(&sorted[i - 1], &sorted[i]) == 0) {
            aki_describe(error, AK_ERROR_ARGUMENT, "two attachments are named \"%.100s\"",
                         sorted[i]->name);
            return false;
        }
    }
    return true;
}

static uint64_t hash_attachment(uint64_t hash, const ak_attachment *attachment) {
    hash = aki_hash_text(aki_hash_text(hash, attachment->name), attachment->joint);
    hash = aki_hash_bytes(hash, attachment->position, sizeof attachment->position);
    return aki_hash_bytes(hash, attachment->rotation, sizeof attachment->rotation);
}

bool aki_skeleton_add_attachments(ak_error *error, ak_skeleton *skeleton,
                                  const ak_attachment *attachments, uint32_t count) {
    if (count == 0 || !check_list(error, "attachments", attachments, count)) {
        return count == 0;
    }
    size_t size = sizeof(aki_attachment_list) + count * sizeof(ak_attachment);
    size_t by_name_at = aki_reserve(&size, count * sizeof(ak_attachment *));
    size_t texts_at = size;
    for (uint32_t i = 0; i < count; i++) {
        ak_attachment attachment;
        if (!read_attachment(error, skeleton, aki_sized_item(attachments, i), &attachment)) {
            return false;
        }
        size = aki_add_sizes(size, strlen(attachment.name) + 1);
    }
    aki_attachment_list *list = skeleton->attachments = create_list(error, skeleton, size);
    if (list == NULL) {
        return false;
    }
    list->by_name = aki_at(list, by_name_at);
    char *texts = aki_at(list, texts_at);
    for (; list->count < count; list->count++) {
        ak_attachment *attachment = &list->items[list->count];
        (void)read_attachment(NULL, skeleton, aki_sized_item(attachments, list->count), attachment);
        attachment->size = sizeof *attachment;
        attachment->name = aki_pack_text(&texts, attachment->name);
        attachment->joint = own_name(skeleton, attachment->joint);
        list->by_name[list->count] = attachment;
        skeleton->object.hash = hash_attachment(skeleton->object.hash, attachment);
    }
    return index_attachments(error, list);
}

uint32_t ak_skeleton_attachment_count(const ak_skeleton *skeleton) {
    return skeleton != NULL && skeleton->attachments != NULL ? skeleton->attachments->count : 0;
}

const ak_attachment *ak_skeleton_attachment(const ak_skeleton *skeleton, uint32_t index) {
    return index < ak_skeleton_attachment_count(skeleton) ? &skeleton->attachments->items[index]
                                                          : NULL;
}

const ak_attachment *aki_skeleton_attachment(const ak_skeleton *skeleton, const char *name) {
    const aki_attachment_list *list = skeleton->attachments;
    const ak_attachment *key = &(ak_attachment){.name = name};
    const ak_attachment *const *found = list != NULL
                                            ? bsearch(&key, list->by_name, list->count,
                                                      sizeof(ak_attachment *), compare_attachments)
                                            : NULL;
    return found != NULL ? *found : NULL;
}

// Roles -------------------------------------------------------------------------------------------

bool aki_skeleton_add_roles(ak_error *error, ak_skeleton *skeleton, const char *const *roles) {
    if (roles == NULL) {
        return true;
    }
    size_t texts_at = sizeof(aki_role_list) + skeleton->joint_count * sizeof(char *);
    size_t size = texts_at;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        if (!aki_check_text(error, "a role", roles[joint])) {
            return false;
        }
        size = aki_add_sizes(size, strlen(roles[joint]) + 1);
    }
    aki_role_list *list = skeleton->roles = create_list(error, skeleton, size);
    if (list == NULL) {
        return false;
    }
    char *texts = aki_at(list, texts_at);
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        list->by_joint[joint] = aki_pack_text(&texts, roles[joint]);
    }
    return true;
}

const char *const *ak_skeleton_roles(const ak_skeleton *skeleton) {
    return skeleton != NULL && skeleton->roles != NULL ? skeleton->roles->by_joint : NULL;
}
