#include "kit/layers.h"

#include "base/nearest.h"
#include "kit/rig.h"
#include "play/model.h"

#include <string.h>

static aki_layer_registration *registration_at(const aki_kits *kits, uint32_t registration) {
    return (aki_layer_registration *)kits->layer_registrations.records.items + registration;
}

static aki_chain registration_chain(const aki_kits *kits) {
    return AKI_CHAIN(&kits->layer_registrations, aki_layer_registration, link);
}

static const ak_layer_def *def_in(const aki_kits *kits, uint32_t config) {
    return &((const aki_layer_config *)aki_shelf_object(&kits->host->shelf, config))->def;
}

static uint32_t find_registration(const aki_kits *kits, uint32_t kit, const char *name,
                                  uint32_t *order) {
    *order = 0;
    AKI_EACH_IN_LIST (slot, registration_chain(kits), aki_kit_at(kits, kit)->layers) {
        if (strcmp(def_in(kits, registration_at(kits, slot)->config)->name, name) == 0) {
            return slot;
        }
        ++*order;
    }
    return 0;
}

void aki_kit_put_layer(aki_kits *kits, uint32_t kit, uint32_t config) {
    uint32_t order;
    uint32_t slot = find_registration(kits, kit, def_in(kits, config)->name, &order);
    if (slot == 0) {
        slot = aki_pool_add(&kits->layer_registrations);
        aki_list_append(registration_chain(kits), &aki_kit_at(kits, kit)->layers, slot);
    }
    aki_shelf_replace(&kits->host->shelf, &registration_at(kits, slot)->config, config);
}

ak_status aki_kit_register_layer(aki_kits *kits, uint32_t kit, const ak_layer_def *def) {
    aki_host *host = kits->host;
    uint32_t config = aki_shelve_layer_config(host, def);
    if (config == 0) {
        return host->context.error.status;
    }
    if (!aki_pool_reserve(&kits->layer_registrations, 1)) {
        return AKI_HOST_OUT_OF_MEMORY(host);
    }
    aki_kit_put_layer(kits, kit, config);
    return AK_OK;
}

uint32_t aki_kit_layers(const aki_kits *kits, uint32_t kit, const ak_layer_def **defs,
                        uint32_t capacity) {
    uint32_t count = 0;
    AKI_EACH_IN_LIST (slot, registration_chain(kits), aki_kit_at(kits, kit)->layers) {
        if (count < capacity) {
            defs[count] = def_in(kits, registration_at(kits, slot)->config);
        }
        count++;
    }
    return count;
}

void aki_kit_clear_layers(aki_kits *kits, uint32_t kit) {
    for (aki_list *layers = &aki_kit_at(kits, kit)->layers; *layers != 0;) {
        uint32_t slot = *layers;
        aki_shelf_drop(&kits->host->shelf, registration_at(kits, slot)->config);
        aki_list_remove(registration_chain(kits), layers, slot);
        aki_pool_remove(&kits->layer_registrations, slot);
    }
}

static aki_list layers_on_model(const aki_kits *kits, uint32_t rig) {
    uint32_t model = aki_node_at(kits->host, aki_rig_at(kits, rig)->model)->payload;
    return aki_model_at(kits->play, model)->layers;
}

static ak_status fail_unknown(aki_kits *kits, uint32_t kit, const char *name) {
    aki_nearest nearest = {.typed = name};
    AKI_EACH_IN_LIST (slot, registration_chain(kits), aki_kit_at(kits, kit)->layers) {
        aki_nearest_offer(&nearest, def_in(kits, registration_at(kits, slot)->config)->name);
    }
    return AKI_HOST_FAIL(kits->host, AK_ERROR_NOT_FOUND, "unknown layer \"%.100s\"%s", name,
                         aki_nearest_hint(&nearest));
}

ak_status aki_kit_require_layer(aki_kits *kits, uint32_t kit, const char *name) {
    uint32_t order;
    return find_registration(kits, kit, name, &order) != 0 ? AK_OK : fail_unknown(kits, kit, name);
}

ak_status aki_rig_claim_layer(aki_kits *kits, uint32_t rig, const char *name,
                              aki_layer_claim *claim) {
    aki_play *play = kits->play;
    *claim = (aki_layer_claim){.draft.owner = rig};
    AKI_EACH_IN_LIST (layer, aki_layer_chain(play), layers_on_model(kits, rig)) {
        if (aki_layer_at(play, layer)->owner == rig &&
            strcmp(aki_layer_def(play, layer)->name, name) == 0) {
            *claim = (aki_layer_claim){layer, *aki_layer_at(play, layer)};
            return AK_OK;
        }
    }
    const aki_rig *record = aki_rig_at(kits, rig);
    uint32_t registration = find_registration(kits, record->kit, name, &claim->draft.order);
    if (registration == 0) {
        return fail_unknown(kits, record->kit, name);
    }
    claim->draft.config = registration_at(kits, registration)->config;
    return aki_layer_prepare(play, record->model, &claim->draft) ? AK_OK : AK_ERROR_MEMORY;
}

uint32_t aki_rig_take_layer(aki_kits *kits, uint32_t rig, const aki_layer_claim *claim) {
    return claim->layer != 0
               ? claim->layer
               : aki_layer_add(kits->play, aki_rig_at(kits, rig)->model, &claim->draft);
}

void aki_rig_clear_layers(aki_kits *kits, uint32_t rig) {
    for (uint32_t layer = layers_on_model(kits, rig), next; layer != 0; layer = next) {
        next = aki_layer_at(kits->play, layer)->link.next;
        if (aki_layer_at(kits->play, layer)->owner == rig) {
            aki_layer_remove(kits->play, aki_rig_at(kits, rig)->model, layer);
        }
    }
}
