// The kit reaches tracks only through a table of functions. The world's own tracks fill it too.
#pragma once

#include "kit/kit.h"

ak_track_loader aki_native_loader(aki_kits *kits);

// Checks and copies an injected table. Returns 0 once it has written the error.
uint32_t aki_shelve_loader(aki_host *host, const ak_track_loader *loader);

// Good until the public call returns.
const ak_track_loader *aki_rig_loader(const aki_kits *kits, uint32_t rig);

static inline bool aki_is_native(const aki_kits *kits, const ak_track_loader *loader) {
    return loader == &kits->native_loader;
}
