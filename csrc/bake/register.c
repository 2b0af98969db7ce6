// Gives a bundle to a kit: first all that can fail, then all that changes the world.
#include "bake/register.h"

#include "bake/bundle.h"
#include "base/memory.h"
#include "kit/bank.h"
#include "kit/layers.h"
#include "play/assets.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct shelved_asset {
    uint32_t id;
    uint32_t motion;
    bool is_graph;
} shelved_asset;

typedef struct registering {
    aki_kits *kits;
    uint32_t kit;
    const ak_bundle *bundle;
    aki_catalog moved_ids; // by name, the text that an asset goes under instead
    aki_array assets;
    aki_array layers; // slots of the shelf
    aki_array animations;
} registering;

// A graph hides a clip of the same name.
static const aki_object *find_motion(const ak_bundle *bundle, const char *name) {
    const aki_object *graph = aki_catalog_find(&bundle->graphs, name, NULL);
    return graph != NULL ? graph : aki_catalog_find(&bundle->clips, name, NULL);
}

static bool out_of_memory(const registering *work) {
    (void)AKI_HOST_OUT_OF_MEMORY(work->kits->host);
    return false;
}

// The prefix follows from the content, so every kit that gets this bundle shares the asset.
static bool move_id(registering *work, const char *name, const aki_object *motion) {
    aki_host *host = work->kits->host;
    char prefix[sizeof "0123456789abcdef/"];
    (void)snprintf(prefix, sizeof prefix, "%016" PRIx64 "/", motion->hash);
    uint32_t id = aki_shelve_joined(&host->shelf, prefix, name);
    return id != 0 ? aki_catalog_add(&host->context.error, &work->moved_ids, name,
                                     aki_shelf_object(&host->shelf, id))
                   : out_of_memory(work);
}

// Ids are the world's, so a second character's "Walk" would otherwise replace the first one's.
static bool move_taken_ids(registering *work) {
    const aki_kits *kits = work->kits;
    const aki_shelf *shelf = &kits->host->shelf;
    AKI_EACH_SLOT (slot, &kits->registrations) {
        const ak_anim_def *other = &aki_registered(kits, slot)->def;
        aki_asset played = aki_asset_resolve(kits->play, other->id);
        bool is_replaced = aki_registration_at(kits, slot)->kit == work->kit &&
                           aki_catalog_find(&work->bundle->animations, other->name, NULL) != NULL;
        if (is_replaced || played.motion == 0) {
            continue;
        }
        const aki_object *theirs = aki_shelf_object(shelf, played.motion);
        const char *spellings[] = {other->id, aki_shelf_chars(shelf, played.id)};
        for (size_t i = 0; i < AKI_COUNT_OF(spellings); i++) {
            const aki_object *ours = find_motion(work->bundle, spellings[i]);
            if (ours != NULL && ours->hash != theirs->hash &&
                aki_catalog_find(&work->moved_ids, spellings[i], NULL) == NULL &&
                !move_id(work, spellings[i], ours)) {
                return false;
            }
        }
    }
    return true;
}

static const char *id_for(const registering *work, const char *name) {
    const aki_text *moved = aki_catalog_find(&work->moved_ids, name, NULL);
    return moved != NULL ? moved->chars : name;
}

static bool reserve(registering *work) {
    const ak_bundle *bundle = work->bundle;
    uint32_t assets = bundle->clips.entries.count + bundle->graphs.entries.count;
    uint32_t layers = bundle->layers.entries.count;
    uint32_t animations = bundle->animations.entries.count;
    bool reserved = aki_array_reserve(&work->assets, assets) &&
                    aki_array_reserve(&work->layers, layers) &&
                    aki_array_reserve(&work->animations, animations) &&
                    aki_assets_reserve(work->kits->play, assets) &&
                    aki_pool_reserve(&work->kits->layer_registrations, layers) &&
                    aki_bank_reserve(work->kits, animations);
    return reserved || out_of_memory(work);
}

static bool shelve_assets(registering *work, const aki_catalog *catalog) {
    aki_shelf *shelf = &work->kits->host->shelf;
    for (uint32_t i = 0; i < catalog->entries.count; i++) {
        const char *name = aki_catalog_name(catalog, i);
        if (name[0] == '\0') { // which is no id, so only a graph can play it
            continue;
        }
        shelved_asset *asset = aki_array_push(&work->assets);
        asset->id = aki_shelve_text(shelf, id_for(work, name));
        asset->motion = aki_shelve(shelf, aki_catalog_asset(catalog, i));
        asset->is_graph = catalog == &work->bundle->graphs;
        if (asset->id == 0 || asset->motion == 0) {
            return out_of_memory(work);
        }
    }
    return true;
}

static bool note(aki_array *slots, uint32_t slot) {
    *(uint32_t *)aki_array_push(slots) = slot;
    return slot != 0;
}

static bool shelve_bank(registering *work) {
    aki_host *host = work->kits->host;
    bool shelved = true;
    for (uint32_t i = 0; shelved && i < ak_bundle_layer_count(work->bundle); i++) {
        shelved =
            note(&work->layers, aki_shelve_layer_config(host, ak_bundle_layer(work->bundle, i)));
    }
    for (uint32_t i = 0; shelved && i < ak_bundle_animation_count(work->bundle); i++) {
        ak_anim_def def = *ak_bundle_animation(work->bundle, i);
        def.id = id_for(work, def.id);
        shelved = note(&work->animations, aki_shelve_config(host, &def));
    }
    return shelved;
}

static void commit(const registering *work) {
    aki_kits *kits = work->kits;
    const shelved_asset *assets = work->assets.items;
    for (uint32_t i = 0; i < work->assets.count; i++) {
        aki_asset_put(kits->play, assets[i].id, assets[i].motion, assets[i].is_graph);
    }
    for (uint32_t i = 0; i < work->layers.count; i++) {
        aki_kit_put_layer(kits, work->kit, ((const uint32_t *)work->layers.items)[i]);
    }
    for (uint32_t i = 0; i < work->animations.count; i++) {
        aki_bank_put(kits, work->kit, ((const uint32_t *)work->animations.items)[i]);
    }
    // Fades that are under way get one more tick, which schedules their ends.
    aki_kit_at(kits, work->kit)->smooth_fades |= work->bundle->smooth_fades;
}

ak_status aki_register_bundle(aki_kits *kits, uint32_t kit, const ak_bundle *bundle) {
    aki_context *context = &kits->host->context;
    registering work = {
        .kits = kits,
        .kit = kit,
        .bundle = bundle,
        .moved_ids = aki_catalog_begin("id", UINT32_MAX, &context->allocator),
        .assets = AKI_ARRAY(shelved_asset, &context->allocator),
        .layers = AKI_ARRAY(uint32_t, &context->allocator),
        .animations = AKI_ARRAY(uint32_t, &context->allocator),
    };
    bool prepared = move_taken_ids(&work) && reserve(&work) &&
                    shelve_assets(&work, &bundle->clips) && shelve_assets(&work, &bundle->graphs) &&
                    shelve_bank(&work);
    if (prepared) {
        commit(&work);
    }
    aki_catalog_free(&work.moved_ids);
    aki_array_free(&work.assets);
    aki_array_free(&work.layers);
    aki_array_free(&work.animations);
    return prepared ? AK_OK : context->error.status;
}
