#include "bake/bundle.h"

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "base/nearest.h"
#include "base/sized.h"

#include <string.h>

static const aki_named_clip *entry_at(const ak_bundle *bundle, uint32_t index) {
    return (const aki_named_clip *)bundle->clips.items + index;
}

static const ak_clip *find_clip(const ak_bundle *bundle, const char *name) {
    uint32_t hash = (uint32_t)aki_hash_text(0, name);
    uint32_t probe = 0;
    for (uint32_t slot; (slot = aki_map_next(&bundle->by_name, hash, &probe)) != 0;) {
        if (strcmp(entry_at(bundle, slot - 1)->name->chars, name) == 0) {
            return entry_at(bundle, slot - 1)->clip;
        }
    }
    return NULL;
}

static void finalize(aki_object *object) {
    ak_bundle *bundle = (ak_bundle *)object;
    for (uint32_t i = 0; i < bundle->clips.count; i++) {
        aki_release(entry_at(bundle, i)->name);
        ak_clip_release(entry_at(bundle, i)->clip);
    }
    ak_skeleton_release(bundle->skeleton);
    ak_sheet_release(bundle->sheet);
    aki_array_free(&bundle->clips);
    aki_array_free(&bundle->by_name.cells);
}

ak_bundle *aki_bundle_begin(const ak_allocator *allocator, ak_error *error) {
    ak_allocator chosen;
    if (!aki_choose_allocator(error, allocator, &chosen)) {
        return NULL;
    }
    ak_bundle *bundle = aki_object_create(&chosen, sizeof *bundle);
    if (bundle == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    bundle->object.finalize = finalize;
    bundle->clips = AKI_ARRAY(aki_named_clip, &bundle->object.allocator);
    bundle->by_name = AKI_MAP(&bundle->object.allocator);
    return bundle;
}

bool aki_bundle_add_clip(ak_error *error, ak_bundle *bundle, const char *name,
                         const ak_clip *clip) {
    if (!aki_check_pointer(error, "a clip", clip) ||
        !aki_check_text(error, "a clip's name", name)) {
        return false;
    }
    if (bundle->clips.count == AK_MAX_BUNDLE_CLIPS) {
        aki_describe(error, AK_ERROR_LIMIT, "more than the limit of %d clips", AK_MAX_BUNDLE_CLIPS);
        return false;
    }
    if (find_clip(bundle, name) != NULL) {
        aki_describe(error, AK_ERROR_ARGUMENT, "two clips are named \"%.100s\"", name);
        return false;
    }
    bool has_room = aki_array_reserve(&bundle->clips, 1) && aki_map_reserve(&bundle->by_name, 1);
    aki_text *copy = has_room ? aki_text_create(&bundle->object.allocator, name) : NULL;
    if (copy == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return false;
    }
    aki_named_clip *entry = aki_array_push(&bundle->clips);
    *entry = (aki_named_clip){copy, ak_clip_retain(clip)};
    aki_map_insert(&bundle->by_name, (uint32_t)aki_hash_text(0, name), bundle->clips.count);
    return true;
}

void ak_bundle_def_init(ak_bundle_def *def, size_t size) {
    aki_sized_write(def, size, &(ak_bundle_def){0}, sizeof *def);
}

ak_bundle *ak_bundle_create(const ak_bundle_def *def, ak_error *error) {
    ak_bundle_def given = {0};
    if (!aki_sized_read(error, "ak_bundle_def", &given, sizeof given, def) ||
        (given.clip_count > 0 && !aki_check_pointer(error, "clips", given.clips))) {
        return NULL;
    }
    ak_bundle *bundle = aki_bundle_begin(given.allocator, error);
    if (bundle == NULL) {
        return NULL;
    }
    bundle->skeleton = ak_skeleton_retain(given.skeleton);
    bundle->sheet = ak_sheet_retain(given.sheet);
    for (uint32_t i = 0; i < given.clip_count; i++) {
        const ak_clip *clip = given.clips[i];
        const char *name = given.clip_names != NULL ? given.clip_names[i] : ak_clip_name(clip);
        if (!aki_bundle_add_clip(error, bundle, name, clip)) {
            aki_release(bundle);
            return NULL;
        }
    }
    return bundle;
}

ak_bundle *ak_bundle_retain(const ak_bundle *bundle) {
    return aki_retain(bundle);
}

void ak_bundle_release(const ak_bundle *bundle) {
    aki_release(bundle);
}

const ak_skeleton *ak_bundle_skeleton(const ak_bundle *bundle) {
    return bundle != NULL ? bundle->skeleton : NULL;
}

const ak_sheet *ak_bundle_sheet(const ak_bundle *bundle) {
    return bundle != NULL ? bundle->sheet : NULL;
}

uint32_t ak_bundle_clip_count(const ak_bundle *bundle) {
    return bundle != NULL ? bundle->clips.count : 0;
}

const ak_clip *ak_bundle_clip(const ak_bundle *bundle, uint32_t index) {
    return index < ak_bundle_clip_count(bundle) ? entry_at(bundle, index)->clip : NULL;
}

const char *ak_bundle_clip_name(const ak_bundle *bundle, uint32_t index) {
    return index < ak_bundle_clip_count(bundle) ? entry_at(bundle, index)->name->chars : NULL;
}

const ak_clip *ak_bundle_find_clip(const ak_bundle *bundle, const char *name, ak_error *error) {
    if (!aki_check_pointer(error, "bundle", bundle) ||
        !aki_check_text(error, "a clip's name", name)) {
        return NULL;
    }
    const ak_clip *clip = find_clip(bundle, name);
    if (clip == NULL && error != NULL) {
        aki_nearest nearest = {.typed = name};
        for (uint32_t i = 0; i < bundle->clips.count; i++) {
            aki_nearest_offer(&nearest, entry_at(bundle, i)->name->chars);
        }
        aki_describe(error, AK_ERROR_NOT_FOUND, "unknown clip \"%.100s\"%s", name,
                     aki_nearest_hint(&nearest));
    }
    return clip;
}
