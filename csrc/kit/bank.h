// A kit's registry: for each name, its definition and the Animation that all rigs share.
#pragma once

#include "host/tree.h"
#include "kit/config.h"
#include "kit/kit.h"

AKI_STATE_BEGIN
typedef struct aki_registration {
    aki_link link;
    uint32_t kit;
    uint32_t config;
    aki_weak_node animation;
} aki_registration;
AKI_STATE_END

static inline aki_registration *aki_registration_at(const aki_kits *kits, uint32_t registration) {
    return (aki_registration *)kits->registrations.records.items + registration;
}

static inline aki_chain aki_bank_chain(const aki_kits *kits) {
    return AKI_CHAIN(&kits->registrations, aki_registration, link);
}

static inline const aki_config *aki_registered(const aki_kits *kits, uint32_t registration) {
    return aki_shelf_object(&kits->host->shelf, aki_registration_at(kits, registration)->config);
}

// The registration of a name, or 0. The second also writes the error.
uint32_t aki_bank_find(const aki_kits *kits, uint32_t kit, const char *name);
uint32_t aki_bank_require(const aki_kits *kits, uint32_t kit, const char *name);

ak_status aki_bank_register(aki_kits *kits, uint32_t kit, const ak_anim_def *defs, uint32_t count);
void aki_bank_clear(aki_kits *kits, uint32_t kit);

// Registering in steps. The first returns 0 once it has written the error; the last cannot fail.
uint32_t aki_shelve_config(aki_host *host, const ak_anim_def *def);
bool aki_bank_reserve(aki_kits *kits, uint32_t count);
void aki_bank_put(aki_kits *kits, uint32_t kit, uint32_t config);

uint32_t aki_bank_asset_ids(const aki_kits *kits, uint32_t kit, const char **ids,
                            uint32_t capacity);
ak_status aki_bank_preload(aki_kits *kits, uint32_t kit, uint32_t *failed);
