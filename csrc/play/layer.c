#include "play/layer.h"
#include "play/checks.h"

#include "base/hash.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/sized.h"
#include "host/events.h"
#include "play/model.h"

#include <string.h>

// Definitions -------------------------------------------------------------------------------------

void ak_layer_def_init(ak_layer_def *def, size_t size) {
    aki_sized_write(def, size, &(ak_layer_def){.weight = 1}, sizeof *def);
}

static bool check_def(ak_error *error, const ak_layer_def *def) {
    bool valid = aki_check_name(error, "a layer's name", def->name) &&
                 aki_check_range(error, "mode", def->mode, 0, AK_LAYER_MULTIPLY) &&
                 aki_check_range(error, "space", def->space, 0, AK_LAYER_MODEL_SPACE) &&
                 aki_check_layer_weight(error, def->weight) &&
                 aki_check_range(error, "mask_count", def->mask_count, 0, AK_MAX_JOINTS) &&
                 (def->mask_count == 0 || aki_check_pointer(error, "mask", def->mask));
    for (uint32_t i = 0; valid && i < def->mask_count; i++) {
        valid = aki_check_name(error, "a joint's name", def->mask[i]);
    }
    if (valid && def->reference != NULL && def->mode != AK_LAYER_ADD) {
        aki_describe(error, AK_ERROR_ARGUMENT, "only a layer that adds has a reference");
        return false;
    }
    if (valid && def->space == AK_LAYER_MODEL_SPACE && def->mode == AK_LAYER_MULTIPLY) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "layer \"%.100s\": mode \"multiply\" cannot act in model space; use \"add\"",
                     def->name);
        return false;
    }
    return valid;
}

static void finalize_config(aki_object *object) {
    aki_release(((aki_layer_config *)object)->def.reference);
}

static aki_layer_config *copy_def(const ak_allocator *allocator, ak_layer_def def) {
    size_t size = sizeof(aki_layer_config) + def.mask_count * sizeof(char *) + strlen(def.name) + 1;
    for (uint32_t i = 0; i < def.mask_count; i++) {
        size = aki_add_sizes(size, strlen(def.mask[i]) + 1);
    }
    aki_layer_config *config = aki_object_create(allocator, size);
    if (config == NULL) {
        return NULL;
    }
    const char **mask = (const char **)(config + 1);
    char *texts = (char *)(mask + def.mask_count);
    def.weight = aki_clamp01(def.weight);
    uint64_t hash = aki_hash_bytes(def.space << 4 | def.mode << 2 | def.mask_descendants << 1 |
                                       (def.mask != NULL),
                                   &def.weight, sizeof def.weight);
    for (uint32_t i = 0; i < def.mask_count; i++) {
        mask[i] = aki_pack_text(&texts, def.mask[i]);
        hash = aki_hash_text(hash, mask[i]);
    }
    def.size = sizeof def;
    def.name = aki_pack_text(&texts, def.name);
    def.mask = def.mask != NULL ? mask : NULL;
    def.reference = aki_retain(def.reference);
    config->def = def;
    config->object.finalize = finalize_config;
    config->object.hash = aki_hash_word(aki_hash_text(hash, def.name),
                                        def.reference != NULL ? def.reference->object.hash : 0);
    return config;
}

aki_layer_config *aki_layer_config_create(const ak_allocator *allocator, const ak_layer_def *def,
                                          ak_error *error) {
    ak_layer_def full;
    ak_layer_def_init(&full, sizeof full);
    if (!aki_sized_read(error, "ak_layer_def", &full, sizeof full, def) ||
        !check_def(error, &full)) {
        return NULL;
    }
    aki_layer_config *config = copy_def(allocator, full);
    if (config == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
    }
    return config;
}

uint32_t aki_shelve_layer_config(aki_host *host, const ak_layer_def *def) {
    aki_layer_config *config =
        aki_layer_config_create(&host->context.allocator, def, &host->context.error);
    return config != NULL ? aki_shelve_new(host, config) : 0;
}

// Bindings ----------------------------------------------------------------------------------------

static void finalize_binding(aki_object *object) {
    const aki_layer_binding *binding = (aki_layer_binding *)object;
    aki_release(binding->config);
    aki_release(binding->skeleton);
    aki_release(binding->reference);
}

static void fill_mask(const ak_layer_def *def, const ak_skeleton *skeleton, float *mask) {
    for (uint32_t i = 0; i < def->mask_count; i++) {
        int32_t joint = aki_skeleton_find(skeleton, def->mask[i]);
        if (joint >= 0) {
            mask[skeleton->slot_of[joint]] = 1;
        }
    }
    for (uint32_t slot = 0; slot < skeleton->joint_count; slot++) {
        int32_t parent = skeleton->slots[slot].parent;
        if (def->mask == NULL || (def->mask_descendants && parent >= 0 && mask[parent] != 0)) {
            mask[slot] = 1;
        }
    }
}

static aki_layer_binding *bind(const ak_allocator *allocator, const aki_layer_config *config,
                               const ak_skeleton *skeleton) {
    aki_layer_binding *binding = aki_object_create(
        allocator, sizeof *binding + (size_t)skeleton->block_count * AKI_BLOCK * sizeof(float));
    if (binding == NULL) {
        return NULL;
    }
    binding->object.finalize = finalize_binding;
    binding->object.hash = aki_hash_word(config->object.hash, skeleton->object.hash);
    binding->config = aki_retain(config);
    binding->skeleton = aki_retain(skeleton);
    fill_mask(&config->def, skeleton, binding->mask);
    if (config->def.reference != NULL) {
        binding->reference =
            aki_binding_create(allocator, config->def.reference, skeleton, -1, 0, NULL);
        if (binding->reference == NULL) {
            aki_release(binding);
            return NULL;
        }
    }
    return binding;
}

static bool binds(const void *object, const void *wanted) {
    const aki_layer_binding *a = object;
    const aki_layer_binding *b = wanted;
    return a->config == b->config && a->skeleton == b->skeleton;
}

// Layers on models --------------------------------------------------------------------------------

bool aki_layer_prepare(aki_play *play, uint32_t model, aki_layer *draft) {
    aki_host *host = play->host;
    aki_layer_binding key = {.config = aki_shelf_object(&host->shelf, draft->config),
                             .skeleton = aki_node_skeleton(play, model)};
    draft->weight = (aki_fade){.to = key.config->def.weight};
    if (!aki_pool_reserve(&play->layers, 1)) {
        (void)AKI_HOST_OUT_OF_MEMORY(host);
        return false;
    }
    if (key.skeleton == NULL) {
        return true;
    }
    uint64_t hash = aki_hash_word((uintptr_t)key.config, (uintptr_t)key.skeleton);
    draft->binding = aki_shelf_find(&host->shelf, AKI_SHELF_LAYER_BINDING, hash, binds, &key);
    if (draft->binding == 0) {
        draft->binding =
            aki_shelve_new_under(host, AKI_SHELF_LAYER_BINDING, hash,
                                 bind(&host->context.allocator, key.config, key.skeleton));
    }
    return draft->binding != 0;
}

static void warn_of_unknown_joint(aki_play *play, uint32_t model, const ak_layer_def *def) {
    const ak_skeleton *skeleton = aki_node_skeleton(play, model);
    ak_error unknown;
    for (uint32_t i = 0; skeleton != NULL && i < def->mask_count; i++) {
        if (ak_skeleton_find(skeleton, def->mask[i], &unknown) < 0) {
            aki_warn(play->host, "the mask of layer \"%.100s\" on %.100s: %s", def->name,
                     aki_node_name(play->host, model), unknown.message);
            return;
        }
    }
}

static aki_list *layers_of(const aki_play *play, uint32_t model) {
    return &aki_model_at(play, aki_node_at(play->host, model)->payload)->layers;
}

uint32_t aki_layer_add(aki_play *play, uint32_t model, const aki_layer *draft) {
    aki_list *layers = layers_of(play, model);
    uint32_t layer = aki_pool_add(&play->layers);
    *aki_layer_at(play, layer) = *draft;
    aki_shelf_keep(&play->host->shelf, draft->config);
    aki_shelf_keep(&play->host->shelf, draft->binding);
    aki_list_append(aki_layer_chain(play), layers, layer);
    for (uint32_t other = *layers, next; other != layer; other = next) {
        next = aki_layer_at(play, other)->link.next;
        if (aki_layer_at(play, other)->order > draft->order) {
            aki_list_remove(aki_layer_chain(play), layers, other);
            aki_list_append(aki_layer_chain(play), layers, other);
        }
    }
    warn_of_unknown_joint(play, model, aki_layer_def(play, layer));
    return layer;
}

void aki_layer_remove(aki_play *play, uint32_t model, uint32_t layer) {
    aki_shelf_drop(&play->host->shelf, aki_layer_at(play, layer)->config);
    aki_shelf_drop(&play->host->shelf, aki_layer_at(play, layer)->binding);
    aki_list_remove(aki_layer_chain(play), layers_of(play, model), layer);
    aki_pool_remove(&play->layers, layer);
}
