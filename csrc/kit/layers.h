// The layers that a kit has registered. A rig gets its own of each when it first uses it.
#pragma once

#include "kit/kit.h"
#include "play/layer.h"

AKI_STATE_BEGIN
typedef struct aki_layer_registration {
    aki_link link;
    uint32_t config;
} aki_layer_registration;
AKI_STATE_END

// Cannot fail: the config is on the shelf, and room for a registration is reserved.
void aki_kit_put_layer(aki_kits *kits, uint32_t kit, uint32_t config);

ak_status aki_kit_register_layer(aki_kits *kits, uint32_t kit, const ak_layer_def *def);
uint32_t aki_kit_layers(const aki_kits *kits, uint32_t kit, const ak_layer_def **defs,
                        uint32_t capacity);
ak_status aki_kit_require_layer(aki_kits *kits, uint32_t kit, const char *name);
void aki_kit_clear_layers(aki_kits *kits, uint32_t kit);

// A rig's layer, or one that is ready to be added.
typedef struct aki_layer_claim {
    uint32_t layer;
    aki_layer draft;
} aki_layer_claim;

// The first can fail and changes nothing; the second cannot, and returns the layer.
ak_status aki_rig_claim_layer(aki_kits *kits, uint32_t rig, const char *name,
                              aki_layer_claim *claim);
uint32_t aki_rig_take_layer(aki_kits *kits, uint32_t rig, const aki_layer_claim *claim);

void aki_rig_clear_layers(aki_kits *kits, uint32_t rig);
