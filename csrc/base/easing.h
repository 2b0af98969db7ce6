#pragma once

#include "animkit/easing.h"

bool aki_check_easing(ak_error *error, ak_easing easing);

// For a checked easing, and `t` from 0 to 1. The result lies between -1 and 2.
double aki_ease(ak_easing easing, double t);
