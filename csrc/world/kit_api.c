#include "world/world.h"

#include "bake/register.h"
#include "base/sized.h"
#include "kit/bank.h"

void ak_kit_def_init(ak_kit_def *def, size_t size) {
    aki_sized_write(def, size, &(ak_kit_def){0}, sizeof *def);
}

ak_status ak_kit_create(ak_world *world, const ak_kit_def *def, ak_kit_id *kit) {
    ak_error *error = aki_error(world);
    ak_kit_def full = {0};
    if (!aki_check_not_in_hook(world) || !aki_check_pointer(error, "kit", kit) ||
        (def != NULL && !aki_sized_read(error, "ak_kit_def", &full, sizeof full, def))) {
        return aki_refusal(world);
    }
    aki_enter(world);
    uint32_t slot = 0;
    ak_status status = aki_kit_create(&world->kits, &full, &slot);
    kit->bits = aki_pool_id(&world->kits.kits, slot);
    return aki_leave(world, status);
}

static void destroy_kit(ak_world *world, uint64_t id) {
    uint32_t kit = aki_live_kit(world, (ak_kit_id){id});
    if (kit != 0) {
        aki_kit_destroy(&world->kits, kit);
    }
}

ak_status ak_kit_destroy(ak_world *world, ak_kit_id kit) {
    uint32_t slot = aki_live_kit(world, kit);
    if (slot == 0) {
        return world != NULL ? AK_OK : AK_ERROR_ARGUMENT;
    }
    return aki_destroy_when_safe(world, destroy_kit, kit.bits,
                                 aki_kit_teardown_events(&world->kits, slot));
}

bool ak_kit_is_alive(const ak_world *world, ak_kit_id kit) {
    return aki_live_kit(world, kit) != 0;
}

ak_status ak_kit_register(ak_world *world, ak_kit_id kit, const ak_anim_def *defs, uint32_t count) {
    uint32_t slot = aki_require_kit(world, kit);
    if (slot == 0 || (count > 0 && !aki_check_pointer(aki_error(world), "defs", defs))) {
        return aki_refusal(world);
    }
    aki_enter(world);
    return aki_leave(world, aki_bank_register(&world->kits, slot, defs, count));
}

ak_status ak_kit_register_bundle(ak_world *world, ak_kit_id kit, const ak_bundle *bundle) {
    uint32_t slot = aki_require_kit(world, kit);
    if (slot == 0 || !aki_check_pointer(aki_error(world), "bundle", bundle)) {
        return aki_refusal(world);
    }
    aki_enter(world);
    return aki_leave(world, aki_register_bundle(&world->kits, slot, bundle));
}

uint32_t ak_kit_bank(const ak_world *world, ak_kit_id kit, const ak_anim_def **defs,
                     uint32_t capacity) {
    uint32_t slot = aki_live_kit(world, kit);
    uint32_t count = 0;
    if (slot == 0) {
        return 0;
    }
    const aki_kits *kits = &world->kits;
    AKI_EACH_IN_LIST (registration, aki_bank_chain(kits), aki_kit_at(kits, slot)->bank) {
        AKI_LIST_ITEM(defs, capacity, count, &aki_registered(kits, registration)->def);
    }
    return count;
}

const ak_anim_def *ak_kit_find(const ak_world *world, ak_kit_id kit, const char *name) {
    uint32_t slot = aki_live_kit(world, kit);
    uint32_t found = slot != 0 && name != NULL ? aki_bank_find(&world->kits, slot, name) : 0;
    return found != 0 ? &aki_registered(&world->kits, found)->def : NULL;
}

uint32_t ak_kit_asset_ids(const ak_world *world, ak_kit_id kit, const char **ids,
                          uint32_t capacity) {
    uint32_t slot = aki_live_kit(world, kit);
    return slot != 0 ? aki_bank_asset_ids(&world->kits, slot, ids, ids != NULL ? capacity : 0) : 0;
}

ak_status ak_kit_animation(ak_world *world, ak_kit_id kit, const char *name,
                           ak_node_id *animation) {
    ak_error *error = aki_error(world);
    uint32_t slot = aki_require_kit(world, kit);
    if (slot == 0 || !aki_check_text(error, "name", name) ||
        !aki_check_pointer(error, "animation", animation)) {
        return aki_refusal(world);
    }
    uint32_t registration = aki_bank_require(&world->kits, slot, name);
    if (registration == 0) {
        return aki_refusal(world);
    }
    aki_weak_node node = aki_registration_at(&world->kits, registration)->animation;
    *animation = aki_node_id(&world->host, aki_weak_slot(&world->host, node));
    return AK_OK;
}

ak_status ak_kit_preload(ak_world *world, ak_kit_id kit, uint32_t *failed) {
    uint32_t slot = aki_require_kit(world, kit);
    if (slot == 0) {
        return aki_refusal(world);
    }
    uint32_t failures = 0;
    ak_status status = aki_bank_preload(&world->kits, slot, &failures);
    if (failed != NULL) {
        *failed = failures;
    }
    return status;
}
