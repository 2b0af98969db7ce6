// One clip's poses, without a world: the mixer with a single entry.
#include "base/error.h"
#include "base/memory.h"
#include "pose/mixer.h"

typedef struct sampler {
    const ak_binding *binding;
    const aki_kernels *kernels;
    aki_local_pose *poses; // a batch, end to end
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
    self->binding = binding;
    self->kernels = aki_choose_kernels(error);
    if (self->kernels == NULL) {
        return AK_ERROR_ARGUMENT;
    }
    size_t batch_size = AKI_POSE_BATCH * aki_local_pose_size(binding->skeleton);
    self->size = batch_size + aki_pose_scratch_size(binding->skeleton);
    self->poses = aki_allocate(&binding->object.allocator, self->size);
    if (self->poses == NULL) {
        return AKI_OUT_OF_MEMORY(error);
    }
    self->scratch = aki_at(self->poses, batch_size);
    return AK_OK;
}

static void close_sampler(sampler *self) {
    aki_free(&self->binding->object.allocator, self->poses, self->size);
}

static const aki_local_pose *sample(sampler *self, ak_time time, uint32_t place_in_batch) {
    const ak_skeleton *skeleton = self->binding->skeleton;
    ak_time length = self->binding->clip->length;
    aki_entry entry = {self->binding, time < 0 ? 0 : time > length ? length : time, 1, 0, 0};
    aki_local_pose *pose = self->poses + (size_t)place_in_batch * skeleton->block_count;
    aki_mix(self->kernels, skeleton, &entry, 1, pose, self->scratch);
    return pose;
}

ak_status ak_sample_local(const ak_binding *binding, const ak_time *times, size_t count,
                          ak_transform *out, ak_error *error) {
    sampler self;
    ak_status status = open_sampler(&self, binding, times, count, out, error);
    if (status != AK_OK) {
        return status;
    }
    const ak_skeleton *skeleton = binding->skeleton;
    for (size_t i = 0; i < count; i++) {
        self.kernels->to_transforms(skeleton, sample(&self, times[i], 0),
                                    out + i * skeleton->joint_count);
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
    for (size_t next = 0; next < count;) {
        const aki_local_pose *poses[AKI_POSE_BATCH];
        float *outs[AKI_POSE_BATCH];
        uint32_t batch = 0;
        for (; batch < AKI_POSE_BATCH && next < count; batch++, next++) {
            poses[batch] = sample(&self, times[next], batch);
            outs[batch] = out + next * skeleton->joint_count * 16;
        }
        aki_to_model(self.kernels, skeleton, poses, batch, layout, outs, self.scratch);
    }
    close_sampler(&self);
    return AK_OK;
}

const char *ak_simd_name(ak_error *error) {
    const aki_kernels *kernels = aki_choose_kernels(error);
    return kernels != NULL ? kernels->name : NULL;
}
