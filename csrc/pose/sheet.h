#pragma once

#include "animkit/sprites.h"
#include "base/object.h"

struct ak_sheet {
    aki_object object;
    ak_sheet_def def; // its pointers lead into this object
    double tint[4];   // as a property holds it
};
