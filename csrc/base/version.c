#include "animkit/base.h"

const char *ak_version(void) {
    return AKI_VERSION;
}
