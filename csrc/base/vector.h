// The one place that includes cglm. Its SIMD paths add in another order than its plain ones, so
// they are hidden from it, and its results are the same on every machine.
//
// Leave alone whatever in cglm calls sin, cos or acos, such as glm_quat_slerp and glm_quatv: those
// come from the C library. base/maths.h has portable ones.
#pragma once

// Before the macros go, because these headers read them too.
#include <float.h>
#include <math.h>
#include <stdlib.h>

#pragma push_macro("__SSE__")
#pragma push_macro("__SSE2__")
#pragma push_macro("__SSE3__")
#pragma push_macro("__SSE4_1__")
#pragma push_macro("__SSE4_2__")
#pragma push_macro("__AVX__")
#pragma push_macro("__ARM_NEON")
#pragma push_macro("__ARM_NEON__")
#pragma push_macro("__ARM_NEON_FP")
#pragma push_macro("__wasm_simd128__")
#undef __SSE__
#undef __SSE2__
#undef __SSE3__
#undef __SSE4_1__
#undef __SSE4_2__
#undef __AVX__
#undef __ARM_NEON
#undef __ARM_NEON__
#undef __ARM_NEON_FP
#undef __wasm_simd128__

#define CGLM_ALL_UNALIGNED // so that any four floats are a vec4
#include <cglm/cglm.h>

#pragma pop_macro("__SSE__")
#pragma pop_macro("__SSE2__")
#pragma pop_macro("__SSE3__")
#pragma pop_macro("__SSE4_1__")
#pragma pop_macro("__SSE4_2__")
#pragma pop_macro("__AVX__")
#pragma pop_macro("__ARM_NEON")
#pragma pop_macro("__ARM_NEON__")
#pragma pop_macro("__ARM_NEON_FP")
#pragma pop_macro("__wasm_simd128__")

#ifdef CGLM_SIMD
#error "cglm found an instruction set that this header does not hide"
#endif
