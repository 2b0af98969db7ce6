// Where legs are in a pose. Four vectors at a time are carried up through the joints, in floats as
// the pose is.
#pragma once

#include "solve/modifier.h"

// It has arithmetic lane by lane, as the kernels' lanes do. Its alignment is a float's.
typedef float aki_four __attribute__((vector_size(4 * sizeof(float)), aligned(sizeof(float))));

// Four vectors side by side. As a frame, they are its three axes and its origin.
typedef struct aki_columns {
    aki_four x, y, z;
} aki_columns;

#define AKI_SAME_COLUMNS ((aki_columns){{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}})

static inline aki_vec aki_column(const aki_columns *columns, int index) {
    return (aki_vec){columns->x[index], columns->y[index], columns->z[index]};
}

static inline aki_vec aki_first_three(aki_four numbers) {
    return (aki_vec){numbers[0], numbers[1], numbers[2]};
}

// A frame with these axes, at the origin. Floats would lose a place in a large world.
static inline aki_columns aki_columns_of(const aki_vec axes[3]) {
    return (aki_columns){{(float)axes[0].x, (float)axes[1].x, (float)axes[2].x, 0},
                         {(float)axes[0].y, (float)axes[1].y, (float)axes[2].y, 0},
                         {(float)axes[0].z, (float)axes[1].z, (float)axes[2].z, 0}};
}

// It keeps the frame that the last leg hung from, since the next mostly hangs from the same joint;
// so nothing above a leg may move meanwhile.
typedef struct aki_leg_frames {
    aki_posture posture;
    int32_t top;           // a joint above every leg, or -1 for the model
    aki_columns top_frame; // in the space that is wanted
    int32_t joint;
    aki_columns frame;
} aki_leg_frames;

// `model` is in the space that is wanted.
void aki_begin_leg_frames(aki_leg_frames *frames, aki_posture posture, const aki_columns *model,
                          int32_t top);

// A leg as the clips have it.
typedef struct aki_leg_shape {
    aki_vec root;
    aki_vec foot;
    aki_vec toe;
    double length;    // along its bones
    aki_columns shin; // the frame of the effector's parent
} aki_leg_shape;

// `toe` is a point in the effector's space.
void aki_measure_leg(aki_leg_frames *frames, aki_limb limb, aki_vec toe, aki_leg_shape *shape);
