// Rotations under negative scales. A mirrored frame has no rotation of its own, so its mirrors are
// counted as lying on its own axes: it is drawn as its rotation, with those axes reversed. An axis
// is reversed when an odd number of the scales at and above the frame are negative along it.
#pragma once

#include "base/geometry.h"

#include <stdint.h>

// How near the sizes of a scale must be to count as even. Exporters leave them a few roundings off.
#define AKI_EVEN_ENOUGH 4e-6

typedef uint32_t aki_mirrors; // a bit for each reversed axis, from X up

static inline aki_mirrors aki_mirrors_of(aki_vec scale) {
    return (scale.x < 0 ? 1U : 0U) | (scale.y < 0 ? 2U : 0U) | (scale.z < 0 ? 4U : 0U);
}

static inline aki_vec aki_reflect(aki_vec v, aki_mirrors mirrors) {
    return (aki_vec){mirrors & 1U ? -v.x : v.x, mirrors & 2U ? -v.y : v.y,
                     mirrors & 4U ? -v.z : v.z};
}

// The same turn, seen in the mirrors.
static inline aki_quat aki_reflect_turn(aki_quat turn, aki_mirrors mirrors) {
    bool is_odd = ((mirrors ^ (mirrors >> 1U) ^ (mirrors >> 2U)) & 1U) != 0;
    return (aki_quat){aki_reflect(turn.v, is_odd ? ~mirrors : mirrors), turn.w};
}

typedef struct aki_orientation {
    aki_quat rotation;
    aki_mirrors mirrors;
} aki_orientation;

// `inner`, which is given inside `outer`, in the space that `outer` is given in.
static inline aki_orientation aki_orientation_out(aki_orientation outer, aki_orientation inner) {
    return (aki_orientation){
        aki_compose(outer.rotation, aki_reflect_turn(inner.rotation, outer.mirrors)),
        outer.mirrors ^ inner.mirrors};
}

static inline aki_orientation aki_orientation_invert(aki_orientation of) {
    return (aki_orientation){aki_reflect_turn(aki_inverse(of.rotation), of.mirrors), of.mirrors};
}

// One space as another sees it, such as a node's as the world does.
typedef struct aki_space {
    aki_frame frame;
    aki_orientation orientation;
} aki_space;

static inline aki_space aki_space_from(aki_vec position, aki_quat rotation, aki_vec scale) {
    return (aki_space){aki_frame_of(position, rotation, scale), {rotation, aki_mirrors_of(scale)}};
}

static inline aki_space aki_space_out(aki_space outer, aki_space inner) {
    return (aki_space){aki_frame_out(&outer.frame, &inner.frame),
                       aki_orientation_out(outer.orientation, inner.orientation)};
}
