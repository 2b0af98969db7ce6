// Mixes a model's pose with tallies attached, to say what it is made of.
#pragma once

#include "animkit/explain.h"
#include "play/play.h"

// `model` is a Model node with a skeleton. The result leads into `memory`, an array of bytes that
// stays empty. False when out of memory.
bool aki_explain(aki_play *play, uint32_t model, aki_array *memory, ak_explanation *explanation);
