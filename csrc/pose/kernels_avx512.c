#include "pose/mixer.h"

#ifdef __x86_64__
#include "pose/lanes_avx512.h"

#define KERNELS aki_avx512_kernels
#define KERNELS_NAME "avx512"

#include "pose/kernels.h"
#endif
