#include "play/mask.h"

#include "base/error.h"
#include "base/hash.h"

aki_mask *aki_mask_create(const ak_allocator *allocator, const ak_skeleton *skeleton,
                          const char *const *names, uint32_t count, ak_error *error) {
    size_t size = skeleton->joint_count * sizeof(bool);
    aki_mask *mask = aki_object_create(allocator, sizeof *mask + size);
    if (mask == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++) {
        int32_t joint = ak_skeleton_find(skeleton, names[i], error);
        if (joint < 0) {
            aki_release(mask);
            return NULL;
        }
        mask->has[joint] = true;
    }
    mask->object.hash = aki_hash_bytes(0, mask->has, size);
    return mask;
}
