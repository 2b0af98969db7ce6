// One clip's poses, without a world: the mixer with a single entry.
#include "base/error.h"
#include "base/memory.h"
#include "pose/mixer.h"

enum {
    SOUGHT_TOGETHER = 8
};

typedef struct sampler {
    const ak_binding *binding;
    const aki_kernels *kernels;
    const ak_time *times;
    size_t count;
    aki_cursor cursors[SOUGHT_TOGETHER];
    aki_local_pose *pose;
    void *scratch;
    size_t size;
} sampler;

static ak_status open_sampler(sampler *self, const ak_binding *binding, const ak_time *times,
                              size_t count, const void *out, ak_error *error) {
    if (!aki_check_pointer(error, "binding", binding) ||
        (count > 0 &&
         !(aki_check_pointer(error, "times", times) && aki_check_pointer(error, "out", out)))) {
        return AK_ERROR_ARGUMENT;
    }
    *self = (sampler){.binding = binding, .times = times, .count = count};
    self->kernels = aki_choose_kernels(error);
    if (self->kernels == NULL) {
        return AK_ERROR_ARGUMENT;
    }
    self->size = aki_local_pose_size(binding->skeleton) + aki_pose_scratch_size(binding->skeleton);
    self->pose = aki_allocate(&binding->object.allocator, self->size);
    if (self->pose == NULL) {
        return AKI_OUT_OF_MEMORY(error);
    }
    self->scratch = self->pose + binding->skeleton->block_count;
    return AK_OK;
}

static void close_sampler(sampler *self) {
    aki_free(&self->binding->object.allocator, self->pose, self->size);
}

// Finding a time is one long chain of steps, which overlap only if several are found together.
static void seek_from(sampler *self, size_t first) {
    ak_time length = self->binding->clip->length;
    for (size_t i = 0; i < SOUGHT_TOGETHER && first + i < self->count; i++) {
        ak_time time = self->times[first + i];
        aki_seek(self->binding, time < 0 ? 0 : time > length ? length : time, &self->cursors[i]);
    }
}

// The times must be asked for in order.
static const aki_local_pose *sample(sampler *self, size_t index) {
    const ak_binding *binding = self->binding;
    if (index % SOUGHT_TOGETHER == 0) {
        seek_from(self, index);
    }
    const aki_cursor *cursor = &self->cursors[index % SOUGHT_TOGETHER];
    if (index > 0 && aki_can_move_pose(binding)) {
        self->kernels->move_pose(cursor, self->pose);
    } else {
        aki_entry entry = {.binding = binding, .time = cursor->time, .weight = 1};
        aki_mix(self->kernels, binding->skeleton, &entry, 1, self->pose, self->scratch);
    }
    return self->pose;
}

// As an aki_matrix_format counts it, in joints.
static size_t joints_ahead(const sampler *self, size_t index) {
    return index + 1 < self->count ? self->binding->skeleton->joint_count : 0;
}

ak_status ak_sample_local(const ak_binding *binding, const ak_time *times, size_t count,
                          ak_transform *out, ak_error *error) {
    sampler self;
    ak_status status = open_sampler(&self, binding, times, count, out, error);
    if (status != AK_OK) {
        return status;
    }
    const ak_skeleton *skeleton = binding->skeleton;
    for (size_t i = 0; i < count; i++, out += skeleton->joint_count) {
        self.kernels->to_transforms(skeleton, sample(&self, i), out, joints_ahead(&self, i));
    }
    close_sampler(&self);
    return AK_OK;
}

ak_status ak_sample_model(const ak_binding *binding, const ak_time *times, size_t count,
                          ak_matrix_layout layout, float *out, ak_error *error) {
    if (!aki_check_range(error, "the matrix layout", layout, AK_COLUMN_MAJOR, AK_ROW_MAJOR)) {
        return AK_ERROR_ARGUMENT;
    }
    sampler self;
    ak_status status = open_sampler(&self, binding, times, count, out, error);
    if (status != AK_OK) {
        return status;
    }
    const ak_skeleton *skeleton = binding->skeleton;
    aki_matrix_format format = {.factors = skeleton->offset_matrices, .layout = layout};
    for (size_t i = 0; i < count; i++, out += 16 * (size_t)skeleton->joint_count) {
        format.ahead = 16 * joints_ahead(&self, i);
        self.kernels->to_model(skeleton, &format, sample(&self, i), out, self.scratch);
    }
    close_sampler(&self);
    return AK_OK;
}

const char *ak_simd_name(ak_error *error) {
    const aki_kernels *kernels = aki_choose_kernels(error);
    return kernels != NULL ? kernels->name : NULL;
}
