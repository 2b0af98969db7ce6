#include "play/assets.h"

#include "base/hash.h"

#include <string.h>

// The spellings of one number share a key.
static uint32_t key_of(const char *id) {
    uint64_t number = ak_asset_number(id);
    return (uint32_t)(number != 0 ? aki_hash_word(0, number) : aki_hash_text(0, id));
}

static const char *id_of(const aki_play *play, uint32_t asset) {
    return aki_shelf_chars(&play->host->shelf, aki_asset_at(play, asset)->id);
}

// The asset with that very id, or else with another spelling of `number`, unless that is 0. Of
// several spellings the last in byte order wins, whatever order they were added in.
static uint32_t find_asset(const aki_play *play, const char *id, uint64_t number) {
    uint32_t key = key_of(id);
    uint32_t probe = 0;
    uint32_t found = 0;
    for (uint32_t asset; (asset = aki_map_next(&play->asset_index, key, &probe)) != 0;) {
        const char *other = id_of(play, asset);
        if (strcmp(other, id) == 0) {
            return asset;
        }
        if (number != 0 && ak_asset_number(other) == number &&
            (found == 0 || strcmp(other, id_of(play, found)) > 0)) {
            found = asset;
        }
    }
    return found;
}

aki_asset aki_asset_resolve(const aki_play *play, const char *id) {
    uint32_t asset = find_asset(play, id, ak_asset_number(id));
    return asset != 0 ? *aki_asset_at(play, asset) : (aki_asset){0};
}

static void remove_asset(aki_play *play, uint32_t asset) {
    const aki_asset *record = aki_asset_at(play, asset);
    aki_map_remove(&play->asset_index, key_of(id_of(play, asset)), asset);
    aki_shelf_drop(&play->host->shelf, record->id);
    aki_shelf_drop(&play->host->shelf, record->motion);
    aki_list_remove(aki_asset_chain(play), &play->asset_order, asset);
    aki_pool_remove(&play->assets, asset);
}

bool aki_assets_reserve(aki_play *play, uint32_t count) {
    return aki_pool_reserve(&play->assets, count) && aki_map_reserve(&play->asset_index, count);
}

void aki_asset_put(aki_play *play, uint32_t shelved_id, uint32_t shelved_motion, bool is_graph) {
    aki_shelf *shelf = &play->host->shelf;
    const char *id = aki_shelf_chars(shelf, shelved_id);
    uint32_t asset = find_asset(play, id, 0);
    if (asset == 0) {
        asset = aki_pool_add(&play->assets);
        aki_asset_at(play, asset)->id = aki_shelf_keep(shelf, shelved_id);
        aki_map_insert(&play->asset_index, key_of(id), asset);
        aki_list_append(aki_asset_chain(play), &play->asset_order, asset);
    }
    aki_shelf_replace(shelf, &aki_asset_at(play, asset)->motion, shelved_motion);
    aki_asset_at(play, asset)->is_graph = is_graph;
}

ak_status aki_asset_set(aki_play *play, const char *id, const void *motion, bool is_graph) {
    if (motion == NULL) {
        uint32_t asset = find_asset(play, id, 0);
        if (asset != 0) {
            remove_asset(play, asset);
        }
        return AK_OK;
    }

    uint32_t shelved_id = aki_shelve_text(&play->host->shelf, id);
    uint32_t shelved_motion = aki_shelve(&play->host->shelf, motion);
    if (shelved_id == 0 || shelved_motion == 0 || !aki_assets_reserve(play, 1)) {
        return AKI_HOST_OUT_OF_MEMORY(play->host);
    }
    aki_asset_put(play, shelved_id, shelved_motion, is_graph);
    return AK_OK;
}
