#include "kit/rig.h"

#include "kit/bank.h"
#include "kit/loader.h"

#include <string.h>

static bool track_exists(const ak_track_loader *loader, ak_track_id track) {
    return track.bits != 0 &&
           (loader->is_alive == NULL || loader->is_alive(loader->context, track));
}

bool aki_loaded_is_usable(const aki_kits *kits, uint32_t rig, uint32_t loaded) {
    const aki_loaded *entry = aki_loaded_at(kits, loaded);
    return !entry->is_loading && track_exists(aki_rig_loader(kits, rig), entry->track);
}

uint32_t aki_rig_entry(const aki_kits *kits, uint32_t rig, const char *name) {
    AKI_EACH_IN_LIST (loaded, aki_loaded_chain(kits), aki_rig_at(kits, rig)->loaded) {
        if (strcmp(aki_loaded_config(kits, loaded)->def.name, name) == 0) {
            return loaded;
        }
    }
    return 0;
}

uint32_t aki_rig_usable_entry(const aki_kits *kits, uint32_t rig, const char *name) {
    uint32_t loaded = aki_rig_entry(kits, rig, name);
    return loaded != 0 && aki_loaded_is_usable(kits, rig, loaded) ? loaded : 0;
}

ak_status aki_track_result(const aki_kits *kits, uint32_t rig, uint32_t loaded,
                           const char *function, ak_status status) {
    if (status == AK_OK || aki_is_native(kits, aki_rig_loader(kits, rig))) {
        return status;
    }
    return AKI_HOST_FAIL(kits->host, AK_ERROR_CALLBACK,
                         "the track loader's %s failed for \"%.100s\" on %.100s", function,
                         aki_loaded_config(kits, loaded)->def.name,
                         aki_node_name(kits->host, aki_rig_at(kits, rig)->model));
}

static void set_track(aki_kits *kits, uint32_t rig, uint32_t loaded, ak_track_id track) {
    aki_loaded *entry = aki_loaded_at(kits, loaded);
    if (!aki_is_native(kits, aki_rig_loader(kits, rig)) && track.bits != entry->track.bits) {
        kits->injected_tracks += (track.bits != 0) - (entry->track.bits != 0);
        kits->injected_changes++;
    }
    entry->track = track;
}

static ak_status apply_config(const ak_track_loader *loader, ak_track_id track,
                              const aki_config *config) {
    ak_status status = AK_OK;
    if (config->def.has_priority && loader->set_priority != NULL) {
        status = loader->set_priority(loader->context, track, config->def.priority);
    }
    if (status == AK_OK && config->def.loop != AK_LOOP_FROM_CLIP && loader->set_loop != NULL) {
        status = loader->set_loop(loader->context, track, config->def.loop);
    }
    const aki_markers *markers = config->published_markers;
    for (uint32_t i = 0; loader->connect_marker != NULL && i < markers->count; i++) {
        const char *name = markers->items[i].name;
        if (status == AK_OK && aki_markers_find(markers, name) == i) { // each name once
            status = loader->connect_marker(loader->context, track, name);
        }
    }
    return status;
}

static ak_status fill_entry(aki_kits *kits, uint32_t rig, uint32_t loaded) {
    const ak_track_loader *loader = aki_rig_loader(kits, rig);
    const aki_config *config = aki_loaded_config(kits, loaded);
    ak_track_id track = {0};
    ak_status status = loader->load(loader->context, aki_rig_id(kits, rig), &config->def, &track);
    if (status != AK_OK || track.bits == 0) {
        return status != AK_OK ? status : AK_ERROR_CALLBACK;
    }
    set_track(kits, rig, loaded, track);
    return apply_config(loader, track, config);
}

static void discard_track(const ak_track_loader *loader, ak_track_id track) {
    if (track_exists(loader, track)) {
        // Teardown goes on whatever the host's functions return.
        (void)loader->stop(loader->context, track, 0);
        (void)loader->destroy(loader->context, track);
    }
}

static void undo_reload(aki_kits *kits, uint32_t rig, uint32_t loaded, const aki_loaded *former) {
    aki_loaded *entry = aki_loaded_at(kits, loaded);
    ak_track_id unfinished = entry->track;
    aki_shelf_replace(&kits->host->shelf, &entry->config, former->config);
    entry->claims_group = former->claims_group;
    set_track(kits, rig, loaded, former->track);
    discard_track(aki_rig_loader(kits, rig), unfinished);
}

ak_status aki_rig_load(aki_kits *kits, uint32_t rig, const char *name, uint32_t *loaded) {
    *loaded = aki_rig_usable_entry(kits, rig, name);
    if (*loaded != 0) {
        return AK_OK;
    }
    uint32_t registration = aki_bank_require(kits, aki_rig_at(kits, rig)->kit, name);
    if (registration == 0) {
        return AK_ERROR_NOT_FOUND;
    }
    // The entry comes first, so that a loader which calls back in finds it loading. One whose track
    // is gone is filled again.
    *loaded = aki_rig_entry(kits, rig, name);
    if (*loaded == 0) {
        if (!aki_pool_reserve(&kits->loaded, 1)) {
            return AKI_HOST_OUT_OF_MEMORY(kits->host);
        }
        *loaded = aki_pool_add(&kits->loaded);
        aki_list_append(aki_loaded_chain(kits), &aki_rig_at(kits, rig)->loaded, *loaded);
    }
    aki_loaded *entry = aki_loaded_at(kits, *loaded);
    if (entry->is_loading) {
        return AKI_HOST_FAIL(kits->host, AK_ERROR_STATE,
                             "\"%.100s\" was asked for by its own track loader", name);
    }
    aki_loaded former = *entry;
    aki_shelf_replace(&kits->host->shelf, &entry->config,
                      aki_registration_at(kits, registration)->config);
    set_track(kits, rig, *loaded, (ak_track_id){0});
    entry->claims_group = false;
    entry->is_loading = true;

    ak_status status = aki_track_result(kits, rig, *loaded, "load", fill_entry(kits, rig, *loaded));
    aki_loaded_at(kits, *loaded)->is_loading = false;
    if (status != AK_OK && former.config != 0) {
        undo_reload(kits, rig, *loaded, &former);
    } else if (status != AK_OK) {
        aki_rig_unload(kits, rig, *loaded);
    }
    return status;
}

void aki_rig_unload(aki_kits *kits, uint32_t rig, uint32_t loaded) {
    const ak_track_loader *loader = aki_rig_loader(kits, rig);
    aki_loaded entry = *aki_loaded_at(kits, loaded);
    set_track(kits, rig, loaded, (ak_track_id){0});
    aki_shelf_drop(&kits->host->shelf, entry.config);
    aki_list_remove(aki_loaded_chain(kits), &aki_rig_at(kits, rig)->loaded, loaded);
    aki_pool_remove(&kits->loaded, loaded);
    discard_track(loader, entry.track);
}
