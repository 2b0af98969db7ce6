// The solvers that work in floats, with a character in each lane. solvers_*.c build them for each
// instruction set, and all give the same bits.
#pragma once

#include "solve/ik.h"
#include "solve/modifier.h"

#define AKI_WIDEST_LANE sizeof(float[AKI_POSE_BATCH])

// A bit for each lane.
typedef struct aki_ik_report {
    uint32_t solved, singular;
} aki_ik_report;

struct aki_solvers {
    uint32_t lanes;              // the most that a call takes
    const aki_solvers *narrower; // or NULL

    // Solves what it can of tasks whose setups have one hash, or one kind. See ik_kernel.h.
    aki_ik_report (*solve_ik)(const ak_skeleton *skeleton, const aki_ik_task *const tasks[],
                              uint32_t count, void *scratch);
    void (*step_planters)(const ak_modifier *planter, const aki_modifier_input inputs[],
                          uint32_t count);
};

extern const aki_solvers aki_scalar_solvers, aki_sse2_solvers, aki_avx2_solvers, aki_avx512_solvers,
    aki_neon_solvers;

// Those with the same instruction set.
const aki_solvers *aki_solvers_for(const aki_kernels *kernels);

// Those for the next of `*count` characters, which becomes the number that they take. Spare lanes
// have to be filled too, so a few characters get narrower ones.
static inline const aki_solvers *aki_fit_solvers(const aki_solvers *solvers, uint32_t *count) {
    while (solvers->narrower != NULL && solvers->narrower->lanes >= *count) {
        solvers = solvers->narrower;
    }
    *count = *count < solvers->lanes ? *count : solvers->lanes;
    return solvers;
}
