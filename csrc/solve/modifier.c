#include "solve/modifier.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"

ak_modifier *ak_modifier_retain(const ak_modifier *modifier) {
    return aki_retain(modifier);
}

void ak_modifier_release(const ak_modifier *modifier) {
    aki_release(modifier);
}

void *aki_modifier_create(ak_error *error, const ak_allocator *allocator,
                          const ak_skeleton *skeleton, const char *kind, size_t size) {
    ak_allocator chosen;
    if (!aki_choose_allocator(error, allocator, &chosen)) {
        return NULL;
    }
    ak_modifier *modifier = aki_object_create(&chosen, size);
    if (modifier == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    modifier->skeleton = aki_retain(skeleton);
    modifier->object.hash = aki_hash_text(skeleton->object.hash, kind);
    modifier->object.finalize = aki_modifier_finalize;
    return modifier;
}

void aki_modifier_finalize(aki_object *object) {
    aki_release(((ak_modifier *)object)->skeleton);
}

void aki_modifier_hash(ak_modifier *modifier, const void *settings, size_t size) {
    modifier->object.hash = aki_hash_bytes(modifier->object.hash, settings, size);
}

bool aki_find_joint(ak_error *error, const ak_skeleton *skeleton, const char *what,
                    const char *name, uint32_t *joint) {
    if (!aki_check_name(error, what, name)) {
        return false;
    }
    int32_t found = ak_skeleton_find(skeleton, name, error);
    *joint = (uint32_t)found;
    return found >= 0;
}

bool aki_find_span(ak_error *error, const ak_skeleton *skeleton, const char *root, const char *tip,
                   aki_joint_span *span) {
    if (!aki_find_joint(error, skeleton, "the root joint", root, &span->root) ||
        !aki_find_joint(error, skeleton, "the tip joint", tip, &span->tip)) {
        return false;
    }
    if (span->tip == span->root || !aki_joint_is_within(skeleton, span->tip, span->root)) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "joint \"%.100s\" must be a descendant of \"%.100s\" to make a chain", tip,
                     root);
        return false;
    }
    span->count = aki_chain_joint_count(skeleton, span->root, span->tip);
    return true;
}

void aki_list_span(const ak_skeleton *skeleton, aki_joint_span span, uint32_t *joints) {
    uint32_t joint = span.tip;
    for (uint32_t i = span.count; i-- > 0; joint = (uint32_t)skeleton->parents[joint]) {
        joints[i] = joint;
    }
}
