// First finds the rows, with fields as fine as they get: a span is split for as long as a straight
// line across it strays too far. Then gives each joint coarse fields, and refines those of every
// chain whose skin is still too far off. Each step is judged by playing its result.
#include "animkit/compress.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "base/sized.h"
#include "offline/quantizing.h"
#include "offline/skin_error.h"
#include "pose/binding.h"
#include "pose/clip_create.h"
#include "pose/matching.h"

#include <math.h>
#include <string.h>

// Shares of the error: what leaving out rows may use, and what rows and fields together may. The
// rest is for whatever lies between the times at which they are judged.
#define SHARE_OF_ROWS 0.5
#define SHARE_OF_ALL 0.95
// Errors seldom all add up, so fields start coarser than the error, by this factor.
#define FIRST_TOLERANCE 3
// With wider steps, a quaternion could round to nothing.
#define WIDEST_ROTATION_STEP 0.0625

enum {
    MOST_REFINEMENTS = 32
};

typedef struct joint_budget {
    double unit;      // its scale in the model, at rest
    double lever;     // the length of its longest chain, at rest
    double tolerance; // how far one step of a field may move the skin
    double shrink;
    uint32_t source; // its index among the source joints, plus 1; or 0
} joint_budget;

typedef struct compression {
    ak_compress_def def;
    ak_allocator allocator;
    aki_skin_gauge gauge;
    joint_budget *budgets; // by joint, as the next is
    double *worst;
    aki_source_joint *joints;
    uint32_t joint_count;
    ak_channel *others; // the channels that move no joint
    uint32_t other_count;
    aki_sample_times rows;
    ak_binding *trial; // of the clip as the rows and tolerances now make it
} compression;

static double parent_unit(const compression *self, uint32_t joint) {
    int32_t parent = self->def.skeleton->parents[joint];
    return parent >= 0 ? self->budgets[parent].unit : 1;
}

static void measure_skeleton(compression *self, double *radii) {
    const ak_skeleton *skeleton = self->def.skeleton;
    for (uint32_t slot = 0; slot < skeleton->joint_count; slot++) {
        uint32_t joint = skeleton->slots[slot].joint;
        const float *scale = skeleton->rest[joint].scale;
        double most = aki_max(aki_max(fabsf(scale[0]), fabsf(scale[1])), fabsf(scale[2]));
        self->budgets[joint].unit = parent_unit(self, joint) * (most > 0 ? most : 1);
    }
    double longest = 0;
    for (uint32_t slot = skeleton->joint_count; slot-- > 0;) {
        uint32_t joint = skeleton->slots[slot].joint;
        if (skeleton->parents[joint] >= 0) {
            joint_budget *parent = &self->budgets[skeleton->parents[joint]];
            aki_vec bone = aki_vec_from_floats(skeleton->rest[joint].translation);
            double chain = parent->unit * sqrt(aki_dot(bone, bone)) + self->budgets[joint].lever;
            parent->lever = aki_max(parent->lever, chain);
            longest = aki_max(longest, chain);
        }
    }
    if (self->def.skin_distance == 0) {
        self->def.skin_distance = longest > 0 ? longest : 1;
    }
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        radii[joint] = self->def.skin_distance / self->budgets[joint].unit;
    }
}

static void sort_channels(compression *self, const ak_clip *clip) {
    for (uint32_t i = 0; i < clip->channel_count; i++) {
        const ak_channel *channel = &clip->channels[i];
        aki_property property = aki_channel_property(channel);
        int32_t joint = aki_match_target(clip, self->def.skeleton, channel->target);
        if (property == AKI_OTHER_PROPERTY || joint < 0) {
            self->others[self->other_count++] = *channel;
            continue;
        }
        if (self->budgets[joint].source == 0) {
            self->joints[self->joint_count] =
                (aki_source_joint){.name = channel->target, .joint = (uint32_t)joint};
            self->budgets[joint].source = ++self->joint_count;
        }
        self->joints[self->budgets[joint].source - 1].keys[property] = &channel->keys;
    }
}

static bool make_trial(compression *self, ak_error *error) {
    for (aki_source_joint *each = self->joints; each < self->joints + self->joint_count; each++) {
        const joint_budget *budget = &self->budgets[each->joint];
        double above = parent_unit(self, each->joint);
        double turn = budget->tolerance / (budget->lever + self->def.skin_distance);
        each->steps[AKI_TRANSLATION] = budget->tolerance / above;
        each->steps[AKI_ROTATION] = aki_min(turn / 2, WIDEST_ROTATION_STEP);
        each->steps[AKI_SCALE] = turn * budget->unit / above;
    }
    const ak_clip *source = self->gauge.source->clip;
    aki_quantizing rows = {self->joints, self->rows.times, self->joint_count, self->rows.count,
                           source->nlerp};
    aki_compressed_keys *keys = aki_quantize(&self->allocator, &rows, error);
    ak_clip_def def = aki_clip_def_like(source, &self->allocator);
    def.channels = self->others;
    def.channel_count = self->other_count;
    ak_clip *clip = keys != NULL ? aki_clip_create(&def, keys, error) : NULL;
    ak_binding_def pair = {sizeof pair, &self->allocator, clip, self->def.skeleton};
    ak_binding_release(self->trial);
    self->trial = clip != NULL ? ak_binding_create(&pair, error) : NULL;
    aki_release(clip);
    aki_release(keys);
    return self->trial != NULL;
}

static double measure(const compression *self, ak_time from, ak_time to, double enough,
                      ak_error *error) {
    return aki_measure_skin_error(&self->gauge, self->trial, from, to, enough, self->worst, error);
}

// Rows
// ----------------------------------------------------------------------------------------------

// Whether the row at a time is within its share. If not, no more rows or bits can help.
static bool check_row(const compression *self, ak_time time, ak_error *error) {
    double found = measure(self, time, time, INFINITY, error);
    if (found > SHARE_OF_ROWS * self->def.error) {
        aki_describe(error, AK_ERROR_ARGUMENT,
                     "an error of %g is finer than 32-bit floats keep \"%.100s\"; try %.1g",
                     self->def.error, self->def.clip->name, 4 * found / SHARE_OF_ROWS);
        return false;
    }
    return found >= 0;
}

// Adds the rows after `from` up to `to`, with one between them if that is needed.
static bool split_span(const compression *self, ak_time from, ak_time to, aki_sample_times *rows,
                       ak_error *error) {
    double limit = SHARE_OF_ROWS * self->def.error;
    double found = measure(self, from, to, limit, error);
    if (found > limit) {
        if (!check_row(self, from, error) || !check_row(self, to, error)) {
            return false;
        }
        uint32_t first = aki_keys_until(&self->gauge, from);
        uint32_t end = aki_keys_until(&self->gauge, to - 1);
        rows->times[rows->count++] =
            first < end ? self->gauge.keys.times[(first + end) / 2] : from + (to - from) / 2;
    }
    rows->times[rows->count++] = to;
    return found >= 0;
}

static bool choose_rows(compression *self, ak_error *error) {
    for (uint32_t before = 0; before != self->rows.count;) {
        before = self->rows.count;
        aki_sample_times rows = {.count = 1, .size = 2 * sizeof(ak_time) * before};
        rows.times = aki_allocate(&self->allocator, rows.size);
        if (rows.times == NULL) {
            return AKI_OUT_OF_MEMORY(error) == AK_OK;
        }
        rows.times[0] = 0;
        bool ok = make_trial(self, error) && check_row(self, 0, error);
        for (uint32_t i = 1; ok && i < before; i++) {
            ok = split_span(self, self->rows.times[i - 1], self->rows.times[i], &rows, error);
        }
        aki_free(&self->allocator, self->rows.times, self->rows.size);
        self->rows = rows;
        if (!ok) {
            return false;
        }
    }
    return true;
}

// Fields
// --------------------------------------------------------------------------------------------

// Lowers the tolerance of each joint whose skin is too far off, and of those above it. Returns
// whether there was any.
static bool refine_chains(compression *self) {
    const ak_skeleton *skeleton = self->def.skeleton;
    double limit = SHARE_OF_ALL * self->def.error;
    bool refined = false;
    for (uint32_t joint = 0; joint < skeleton->joint_count; joint++) {
        double worst = self->worst[joint];
        self->budgets[joint].shrink =
            worst > limit ? aki_clamp(sqrt(limit / worst), 0.25, 0.85) : 1;
        refined |= worst > limit;
    }
    for (uint32_t slot = skeleton->joint_count; slot-- > 0;) {
        uint32_t joint = skeleton->slots[slot].joint;
        joint_budget *budget = &self->budgets[joint];
        budget->tolerance *= budget->shrink;
        if (skeleton->parents[joint] >= 0) {
            joint_budget *parent = &self->budgets[skeleton->parents[joint]];
            parent->shrink = aki_min(parent->shrink, budget->shrink);
        }
    }
    return refined;
}

static void set_tolerances(compression *self, double tolerance) {
    for (uint32_t joint = 0; joint < self->def.skeleton->joint_count; joint++) {
        self->budgets[joint].tolerance = tolerance;
    }
}

static bool choose_fields(compression *self, ak_error *error) {
    set_tolerances(self, FIRST_TOLERANCE * self->def.error);
    for (int round = 0; round < MOST_REFINEMENTS; round++) {
        memset(self->worst, 0, self->def.skeleton->joint_count * sizeof *self->worst);
        bool ok = make_trial(self, error);
        for (uint32_t i = 0; ok && i < self->rows.count; i++) {
            const ak_time *times = self->rows.times;
            ok = measure(self, times[i > 0 ? i - 1 : 0], times[i], INFINITY, error) >= 0;
        }
        if (!ok || !refine_chains(self)) {
            return ok;
        }
    }
    set_tolerances(self, 0); // which the rows were chosen with
    return make_trial(self, error);
}

// The whole
// -----------------------------------------------------------------------------------------

static size_t bound_bytes(const ak_binding *binding) {
    return ak_clip_bytes(binding->clip) + ak_binding_bytes(binding);
}

static ak_clip *search(compression *self, ak_error *error) {
    const ak_clip *source = self->gauge.source->clip;
    ak_time end = source->pose_length < source->length ? source->pose_length : source->length;
    self->rows = (aki_sample_times){.count = end > 0 ? 2 : 1, .size = 2 * sizeof(ak_time)};
    self->rows.times = aki_allocate(&self->allocator, self->rows.size);
    if (self->rows.times == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    self->rows.times[0] = 0;
    self->rows.times[1] = end;
    ak_clip *made = NULL;
    if (choose_rows(self, error) && choose_fields(self, error)) {
        bool gains = bound_bytes(self->trial) < bound_bytes(self->gauge.source);
        made = ak_clip_retain(gains ? self->trial->clip : self->def.clip);
    }
    ak_binding_release(self->trial);
    aki_free(&self->allocator, self->rows.times, self->rows.size);
    return made;
}

static ak_clip *with_memory(compression *self, const ak_clip *source, ak_error *error) {
    size_t count = self->def.skeleton->joint_count;
    size_t size = count * sizeof(joint_budget);
    size_t worst = aki_reserve(&size, count * sizeof(double));
    size_t radii = aki_reserve(&size, count * sizeof(double));
    size_t joints = aki_reserve(&size, count * sizeof(aki_source_joint));
    size_t others = aki_reserve(&size, source->channel_count * sizeof(ak_channel));
    size_t matrices = aki_reserve(&size, aki_gauge_size(self->def.skeleton));
    void *memory = aki_allocate(&self->allocator, size);
    if (memory == NULL) {
        (void)AKI_OUT_OF_MEMORY(error);
        return NULL;
    }
    self->budgets = memset(memory, 0, size);
    self->worst = aki_at(memory, worst);
    self->joints = aki_at(memory, joints);
    self->others = aki_at(memory, others);
    self->gauge.radii = aki_at(memory, radii);
    self->gauge.matrices = aki_at(memory, matrices);
    measure_skeleton(self, aki_at(memory, radii));
    sort_channels(self, source);
    ak_clip *made = self->joint_count > 0 ? search(self, error) : ak_clip_retain(self->def.clip);
    aki_free(&self->allocator, memory, size);
    return made;
}

static bool check_def(const ak_compress_def *def, ak_error *error) {
    if (!(def->error > 0 && def->error <= (double)AK_MAX_MAGNITUDE)) {
        aki_describe(error, AK_ERROR_ARGUMENT, "the error must be a distance above 0, got %g",
                     def->error);
        return false;
    }
    return aki_check_pointer(error, "clip", def->clip) &&
           aki_check_pointer(error, "skeleton", def->skeleton) &&
           aki_check_range(error, "the skin distance", def->skin_distance, 0,
                           (double)AK_MAX_MAGNITUDE);
}

void ak_compress_def_init(ak_compress_def *def, size_t size) {
    const ak_compress_def defaults = {.error = 0.001};
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

ak_clip *ak_compress_clip(const ak_compress_def *def, ak_error *error) {
    ak_error ignored;
    error = error != NULL ? error : &ignored;
    compression self = {0};
    ak_compress_def_init(&self.def, sizeof self.def);
    if (!aki_sized_read(error, "ak_compress_def", &self.def, sizeof self.def, def) ||
        !check_def(&self.def, error) ||
        !aki_choose_allocator(error, self.def.allocator, &self.allocator)) {
        return NULL;
    }
    ak_clip *source = ak_decompress_clip(self.def.clip, &self.allocator, error);
    ak_binding_def pair = {sizeof pair, &self.allocator, source, self.def.skeleton};
    self.gauge.source = source != NULL ? ak_binding_create(&pair, error) : NULL;
    ak_clip *made = NULL;
    if (self.gauge.source != NULL &&
        aki_list_key_times(&self.allocator, source, &self.gauge.keys, error) == AK_OK) {
        made = with_memory(&self, source, error);
        aki_free(&self.allocator, self.gauge.keys.times, self.gauge.keys.size);
    }
    ak_binding_release(self.gauge.source);
    ak_clip_release(source);
    return made;
}
