// One clip's poses, without a world: the mixer with a single entry.
#include "base/error.h"
#include "base/memory.h"
#include "pose/mixer.h"

typedef struct sampler {
    const ak_binding *binding;
    const aki_kernels *kernels;
    aki_local_pose *poses; // a batch, end to end
    uint32_t mixed;        // how many of the poses have been
    aki_cursor cursors[AKI_POSE_BATCH];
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
    *self = (sampler){.binding = binding};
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

static ak_time clamp_time(const sampler *self, ak_time time) {
    ak_time length = self->binding->clip->length;
    return time < 0 ? 0 : time > length ? length : time;
}

// Finding a time is one long chain of steps, which overlap only if a batch is found together.
static uint32_t seek_batch(sampler *self, const ak_time *times, size_t left) {
    uint32_t count = left < AKI_POSE_BATCH ? (uint32_t)left : AKI_POSE_BATCH;
    for (uint32_t i = 0; i < count; i++) {
        aki_seek(self->binding, clamp_time(self, times[i]), &self->cursors[i]);
    }
    return count;
}

// One of the batch's times, into one of its poses. The poses are first used in order.
static const aki_local_pose *sample(sampler *self, uint32_t time, uint32_t place,
                                    ak_transform *upcoming) {
    const ak_skeleton *skeleton = self->binding->skeleton;
    aki_local_pose *pose = self->poses + (size_t)place * skeleton->block_count;
    if (self->binding->loose_count == 0 && place < self->mixed) {
        self->kernels->move_pose(&self->cursors[time], pose, upcoming);
    } else {
        aki_entry entry = {.binding = self->binding, .time = self->cursors[time].time, .weight = 1};
        aki_mix(self->kernels, skeleton, &entry, 1, pose, self->scratch);
        self->mixed = place + 1;
    }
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
    for (size_t next = 0; next < count;) {
        uint32_t batch = seek_batch(&self, times + next, count - next);
        for (uint32_t i = 0; i < batch; i++, next++, out += skeleton->joint_count) {
            self.kernels->to_transforms(skeleton, sample(&self, i, 0, out), out);
        }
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
        uint32_t batch = seek_batch(&self, times + next, count - next);
        for (uint32_t i = 0; i < batch; i++, next++) {
            outs[i] = out + next * skeleton->joint_count * 16;
            poses[i] = sample(&self, i, i, NULL);
        }
        aki_matrix_format format = {.factors = skeleton->offset_matrices, .layout = layout};
        if (next + AKI_POSE_BATCH <= count) {
            format.next_batch = (size_t)AKI_POSE_BATCH * skeleton->joint_count * 16;
        }
        self.kernels->to_model(skeleton, format, poses, batch, outs, self.scratch);
    }
    close_sampler(&self);
    return AK_OK;
}

const char *ak_simd_name(ak_error *error) {
    const aki_kernels *kernels = aki_choose_kernels(error);
    return kernels != NULL ? kernels->name : NULL;
}
