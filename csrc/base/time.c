#include "animkit/base.h"

ak_time ak_from_seconds(double seconds) {
    double flicks = seconds * (double)AK_SECOND;
    if (!(flicks > -0x1p62 && flicks < 0x1p62)) {
        return flicks > 0 ? INT64_MAX : INT64_MIN;
    }
    return (ak_time)(flicks < 0 ? flicks - 0.5 : flicks + 0.5);
}

double ak_to_seconds(ak_time time) {
    return (double)time / (double)AK_SECOND;
}
