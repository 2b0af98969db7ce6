#include "base/sized.h"

#include "base/error.h"

#include <string.h>

void aki_sized_write(void *theirs, size_t size, const void *ours, size_t our_size) {
    if (theirs == NULL || size < sizeof size) {
        return;
    }
    memset(theirs, 0, size);
    memcpy(theirs, ours, size < our_size ? size : our_size);
    memcpy(theirs, &size, sizeof size);
}

bool aki_sized_read(ak_error *error, const char *type, void *ours, size_t our_size,
                    const void *theirs) {
    if (!aki_check_pointer(error, type, theirs)) {
        return false;
    }
    size_t size;
    memcpy(&size, theirs, sizeof size);
    if (size <= sizeof size || size > our_size || size % sizeof size != 0) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "%s has size %zu where this library expects %zu; fill it with %s_init", type,
                     size, our_size, type);
        return false;
    }
    memcpy(ours, theirs, size);
    memcpy(ours, &our_size, sizeof our_size);
    return true;
}
