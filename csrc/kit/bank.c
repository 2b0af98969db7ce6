#include "kit/bank.h"

#include "base/hash.h"
#include "base/nearest.h"
#include "host/events.h"
#include "host/node_properties.h"
#include "play/assets.h"
#include "play/load_warnings.h"

static uint32_t key_of(uint32_t kit, const char *name) {
    return (uint32_t)aki_hash_text(kit, name);
}

uint32_t aki_bank_find(const aki_kits *kits, uint32_t kit, const char *name) {
    uint32_t key = key_of(kit, name);
    uint32_t probe = 0;
    uint32_t found;
    do {
        found = aki_map_next(&kits->registration_index, key, &probe);
    } while (found != 0 && (aki_registration_at(kits, found)->kit != kit ||
                            strcmp(aki_registered(kits, found)->def.name, name) != 0));
    return found;
}

uint32_t aki_bank_require(const aki_kits *kits, uint32_t kit, const char *name) {
    uint32_t found = aki_bank_find(kits, kit, name);
    if (found == 0) {
        aki_nearest nearest = {.typed = name};
        AKI_EACH_IN_LIST (other, aki_bank_chain(kits), aki_kit_at(kits, kit)->bank) {
            aki_nearest_offer(&nearest, aki_registered(kits, other)->def.name);
        }
        (void)AKI_HOST_FAIL(kits->host, AK_ERROR_NOT_FOUND,
                            "animation \"%.100s\" is not registered%s", name,
                            aki_nearest_hint(&nearest));
    }
    return found;
}

// Registering -------------------------------------------------------------------------------------

static void release_registration(aki_kits *kits, const aki_registration *registration) {
    uint32_t animation = aki_weak_slot(kits->host, registration->animation);
    if (animation != 0) {
        aki_tree_mark_dying(kits->host, animation);
    }
    aki_shelf_drop(&kits->host->shelf, registration->config);
}

void aki_bank_put(aki_kits *kits, uint32_t kit, uint32_t config) {
    aki_host *host = kits->host;
    const ak_anim_def *def = &((const aki_config *)aki_shelf_object(&host->shelf, config))->def;
    uint32_t slot = aki_bank_find(kits, kit, def->name);
    if (slot != 0) {
        release_registration(kits, aki_registration_at(kits, slot));
    } else {
        slot = aki_pool_add(&kits->registrations);
        aki_map_insert(&kits->registration_index, key_of(kit, def->name), slot);
        aki_list_append(aki_bank_chain(kits), &aki_kit_at(kits, kit)->bank, slot);
    }
    uint32_t name = aki_shelf_find_text(&host->shelf, def->name);
    uint32_t animation = aki_node_add(host, AK_CLASS_ANIMATION, name, 0);
    (void)aki_node_assign(host, animation, "animation_id",
                          &(ak_value){.type = AK_VALUE_TEXT, .text = def->id});

    aki_registration *registration = aki_registration_at(kits, slot);
    registration->kit = kit;
    registration->config = aki_shelf_keep(&host->shelf, config);
    registration->animation = aki_weak_ref(host, animation);
}

uint32_t aki_shelve_config(aki_host *host, const ak_anim_def *def) {
    aki_config *config = aki_config_create(&host->context.allocator, def, &host->context.error);
    if (config == NULL) {
        return 0;
    }
    uint32_t slot = 0;
    if (aki_shelve_text(&host->shelf, config->def.name) != 0 &&
        aki_shelve_text(&host->shelf, config->def.id) != 0) {
        slot = aki_shelve(&host->shelf, config);
    }
    aki_release(config);
    if (slot == 0) {
        (void)AKI_HOST_OUT_OF_MEMORY(host);
    }
    return slot;
}

bool aki_bank_reserve(aki_kits *kits, uint32_t count) {
    aki_host *host = kits->host;
    return aki_pool_reserve(&kits->registrations, count) &&
           aki_map_reserve(&kits->registration_index, count) &&
           aki_map_reserve(&kits->seen_ids, (size_t)kits->registration_index.used + count) &&
           aki_pool_reserve(&host->nodes, count) && aki_pool_reserve(&host->properties, count) &&
           aki_events_reserve(host, count * AKI_EVENTS_PER_DESTROYED_NODE);
}

static ak_status prepare(aki_kits *kits, const ak_anim_def *defs, uint32_t count,
                         aki_array *configs) {
    aki_host *host = kits->host;
    if (!aki_array_reserve(configs, count)) {
        return AKI_HOST_OUT_OF_MEMORY(host);
    }
    for (uint32_t i = 0; i < count; i++) {
        // The caller's array has the stride of the release that it was built against.
        uint32_t config =
            aki_shelve_config(host, (const void *)((const char *)defs + i * defs->size));
        if (config == 0) {
            return host->context.error.status;
        }
        *(uint32_t *)aki_array_push(configs) = config;
    }
    return aki_bank_reserve(kits, count) ? AK_OK : AKI_HOST_OUT_OF_MEMORY(host);
}

ak_status aki_bank_register(aki_kits *kits, uint32_t kit, const ak_anim_def *defs, uint32_t count) {
    aki_array configs = AKI_ARRAY(uint32_t, &kits->host->context.allocator);
    ak_status status = prepare(kits, defs, count, &configs);
    for (uint32_t i = 0; status == AK_OK && i < configs.count; i++) {
        aki_bank_put(kits, kit, ((const uint32_t *)configs.items)[i]);
    }
    aki_array_free(&configs);
    return status;
}

void aki_bank_clear(aki_kits *kits, uint32_t kit) {
    aki_list *bank = &aki_kit_at(kits, kit)->bank;
    while (*bank != 0) {
        uint32_t slot = *bank;
        aki_map_remove(&kits->registration_index, key_of(kit, aki_registered(kits, slot)->def.name),
                       slot);
        release_registration(kits, aki_registration_at(kits, slot));
        aki_list_remove(aki_bank_chain(kits), bank, slot);
        aki_pool_remove(&kits->registrations, slot);
    }
}

// Ids ---------------------------------------------------------------------------------------------

// Whether no registration in `seen` has its id. If so, it is added.
static bool note_id(const aki_kits *kits, aki_map *seen, uint32_t registration) {
    const char *id = aki_registered(kits, registration)->def.id;
    uint32_t key = key_of(0, id);
    uint32_t probe = 0;
    for (uint32_t other; (other = aki_map_next(seen, key, &probe)) != 0;) {
        if (strcmp(aki_registered(kits, other)->def.id, id) == 0) {
            return false;
        }
    }
    aki_map_insert(seen, key, registration);
    return true;
}

static void forget_ids(aki_map *seen) {
    if (seen->used != 0) {
        memset(seen->cells.items, 0, seen->cells.count * sizeof(aki_map_cell));
    }
}

uint32_t aki_bank_asset_ids(const aki_kits *kits, uint32_t kit, const char **ids,
                            uint32_t capacity) {
    aki_map seen = kits->seen_ids;
    uint32_t count = 0;
    AKI_EACH_IN_LIST (slot, aki_bank_chain(kits), aki_kit_at(kits, kit)->bank) {
        if (note_id(kits, &seen, slot) && count++ < capacity) {
            ids[count - 1] = aki_registered(kits, slot)->def.id;
        }
    }
    forget_ids(&seen);
    return count;
}

// Each suggestion searches all the assets, so only a preload's first failures get one.
enum {
    MAX_SUGGESTIONS = 16
};

ak_status aki_bank_preload(aki_kits *kits, uint32_t kit, uint32_t *failed) {
    aki_host *host = kits->host;
    uint32_t total = aki_bank_asset_ids(kits, kit, NULL, 0);
    if (!aki_events_reserve(host, 2 * (size_t)total + 2)) {
        return AKI_HOST_OUT_OF_MEMORY(host);
    }
    aki_emit(host, (aki_event){.public = {.type = AK_EVENT_PRELOAD_STARTED, .total = total}});
    ak_event progress = {.type = AK_EVENT_PRELOAD_PROGRESS, .total = total};
    aki_map seen = kits->seen_ids;
    AKI_EACH_IN_LIST (slot, aki_bank_chain(kits), aki_kit_at(kits, kit)->bank) {
        if (!note_id(kits, &seen, slot)) {
            continue;
        }
        const aki_config *config = aki_registered(kits, slot);
        progress.value = config->def.id;
        progress.ok = aki_asset_resolve(kits->play, config->def.id).motion != 0;
        progress.loaded++;
        if (!progress.ok) {
            ++*failed;
            aki_warn_of_missing_asset(kits->play, config->def.name, config->def.id,
                                      *failed <= MAX_SUGGESTIONS);
        }
        aki_emit(host, (aki_event){.public = progress, .owners = {config}});
    }
    forget_ids(&seen);
    aki_emit(host, (aki_event){
                       .public = {.type = AK_EVENT_PRELOAD_DONE, .loaded = total, .total = total}});
    return AK_OK;
}
