// Only hints, as in prefetch.c: they ask for what modifiers will soon read.
#pragma once

#include "play/play.h"

// For the model in `slot` and those after it. They are two so that the mix between them has
// time to take in the first: a processor waits for only a dozen lines at once.
void aki_prefetch_stepped_models(const aki_play *play, uint32_t slot);
void aki_prefetch_stepped_modifiers(const aki_play *play, uint32_t slot);

// Before a Model node's tracks are mixed for a pose.
void aki_prefetch_applied_modifiers(const aki_play *play, uint32_t model);
