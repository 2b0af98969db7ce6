#include "play/assets.h"

#include "base/hash.h"

static uint32_t key_of(uint32_t id) {
    return (uint32_t)aki_hash_word(0, id);
}

static uint32_t find_asset(const aki_play *play, uint32_t id) {
    uint32_t probe = 0;
    uint32_t asset;
    do {
        asset = aki_map_next(&play->asset_index, key_of(id), &probe);
    } while (asset != 0 && aki_asset_at(play, asset)->id != id);
    return asset;
}

aki_asset aki_asset_resolve(const aki_play *play, const char *id) {
    uint32_t asset = find_asset(play, aki_shelf_find_text(&play->host->shelf, id));
    return asset != 0 ? *aki_asset_at(play, asset) : (aki_asset){0};
}

static void remove_asset(aki_play *play, uint32_t asset) {
    const aki_asset *record = aki_asset_at(play, asset);
    aki_shelf_drop(&play->host->shelf, record->id);
    aki_shelf_drop(&play->host->shelf, record->motion);
    aki_map_remove(&play->asset_index, key_of(record->id), asset);
    aki_list_remove(aki_asset_chain(play), &play->asset_order, asset);
    aki_pool_remove(&play->assets, asset);
}

ak_status aki_asset_set(aki_play *play, const char *id, const void *motion, bool is_graph) {
    aki_shelf *shelf = &play->host->shelf;
    uint32_t asset = find_asset(play, aki_shelf_find_text(shelf, id));
    if (motion == NULL) {
        if (asset != 0) {
            remove_asset(play, asset);
        }
        return AK_OK;
    }

    uint32_t shelved_id = aki_shelve_text(shelf, id);
    uint32_t shelved_motion = aki_shelve(shelf, motion);
    if (shelved_id == 0 || shelved_motion == 0 || !aki_pool_reserve(&play->assets, 1) ||
        !aki_map_reserve(&play->asset_index, 1)) {
        return AKI_HOST_OUT_OF_MEMORY(play->host);
    }
    if (asset == 0) {
        asset = aki_pool_add(&play->assets);
        aki_asset_at(play, asset)->id = aki_shelf_keep(shelf, shelved_id);
        aki_map_insert(&play->asset_index, key_of(shelved_id), asset);
        aki_list_append(aki_asset_chain(play), &play->asset_order, asset);
    }
    aki_shelf_replace(shelf, &aki_asset_at(play, asset)->motion, shelved_motion);
    aki_asset_at(play, asset)->is_graph = is_graph;
    return AK_OK;
}
