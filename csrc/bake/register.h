#pragma once

#include "animkit/bake.h"
#include "kit/kit.h"

// See ak_kit_register_bundle.
ak_status aki_register_bundle(aki_kits *kits, uint32_t kit, const ak_bundle *bundle);
