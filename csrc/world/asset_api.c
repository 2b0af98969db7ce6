#include "world/world.h"

#include "play/assets.h"

ak_status ak_world_set_asset(ak_world *world, const char *id, const ak_clip *clip) {
    if (world == NULL || !aki_check_name(aki_error(world), "id", id)) {
        return aki_refusal(world);
    }
    aki_enter(world);
    return aki_leave(world, aki_asset_set(&world->play, id, clip));
}

const ak_clip *ak_world_asset(const ak_world *world, const char *id) {
    return world != NULL && id != NULL
               ? aki_shelf_object(&world->host.shelf, aki_asset_resolve(&world->play, id))
               : NULL;
}

uint32_t ak_world_asset_ids(const ak_world *world, const char **ids, uint32_t capacity) {
    uint32_t count = 0;
    if (world == NULL) {
        return 0;
    }
    AKI_EACH_IN_LIST (asset, aki_asset_chain(&world->play), world->play.asset_order) {
        uint32_t id = aki_asset_at(&world->play, asset)->id;
        AKI_LIST_ITEM(ids, capacity, count, aki_shelf_chars(&world->host.shelf, id));
    }
    return count;
}
