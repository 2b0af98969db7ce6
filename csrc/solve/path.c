#include "base/error.h"
#include "base/maths.h"
#include "base/sized.h"
#include "solve/modifier.h"
#include "solve/spline.h"
#include "solve/strand.h"

typedef struct follow_path {
    ak_modifier modifier;
    const ak_spline *path;
    double offset;
    double length;
    double speed;
    aki_vec up;
    bool chain_length;
    bool loop;
    bool model_space;
    uint32_t joints[];
} follow_path;

// The part of the path that the chain covers.
typedef struct arc {
    double start;
    double length;
} arc;

static arc arc_at(const follow_path *self, ak_time age, double chain_length) {
    double whole = self->path->length;
    double length = self->chain_length ? chain_length : self->length;
    double travel = self->speed * ak_to_seconds(age);
    if (self->path->closed) {
        travel = self->loop ? travel : aki_min(aki_max(travel, -whole), whole);
        return (arc){aki_wrap(self->offset + travel, whole), length > 0 ? length : whole};
    }
    length = aki_min(length, whole);
    double room = whole - length;
    double start = aki_min(aki_max(self->offset, 0), room) + travel;
    if (start < 0 || start > room) {
        start = self->loop ? aki_wrap(start, room) : aki_min(aki_max(start, 0), room);
    }
    return (arc){start, length > 0 ? length : whole - start};
}

// The turn about `up` from one bone's heading to another's. Left to the shortest turn, a chain
// would roll on to its back to face the way it came. An upright bone has no heading.
static aki_quat heading_turn(aki_vec from, aki_vec to, aki_vec up) {
    aki_vec a = aki_across(from, up);
    aki_vec b = aki_across(to, up);
    if (aki_length(a) <= 0.25 * aki_length(from) || aki_length(b) <= 1e-6 * aki_length(to)) {
        return AKI_NO_ROTATION;
    }
    return aki_about_axis(up, aki_atan2(aki_dot(aki_cross(a, b), up), aki_dot(a, b)));
}

static void place_root(const aki_strand *strand, const aki_vec *animated, const aki_vec *points,
                       aki_vec up) {
    aki_frame into_base;
    if (!aki_frame_invert(&strand->base, &into_base)) {
        return;
    }
    uint32_t next = 1; // the end of the first bone that has a length
    while (next + 1 < strand->count && aki_length(aki_sub(animated[next], animated[0])) == 0) {
        next++;
    }
    aki_quat turn = heading_turn(aki_vector_out(&into_base, aki_sub(animated[next], animated[0])),
                                 aki_vector_out(&into_base, aki_sub(points[next], points[0])),
                                 aki_direction(aki_vector_out(&into_base, up), up));
    aki_posture posture = strand->posture;
    uint32_t root = strand->joints[0];
    aki_set_joint_rotation(posture, root, aki_compose(turn, aki_joint_rotation(posture, root)));
    aki_set_joint_vector(posture, root, AKI_TRANSLATION, aki_point_out(&into_base, points[0]));
}

static void apply(const ak_modifier *modifier, const aki_modifier_input *input) {
    const follow_path *self = (const follow_path *)modifier;
    aki_strand strand = aki_strand_of(input->posture, modifier->joints, modifier->joint_count,
                                      self->model_space ? &AKI_SAME_FRAME : &input->model);
    aki_vec *animated = input->scratch;
    aki_vec *points = animated + strand.count;
    double chain_length = aki_strand_points(&strand, animated);
    if (!isfinite(chain_length)) {
        return;
    }
    arc covered = arc_at(self, input->age, chain_length);
    double along_chain = 0;
    for (uint32_t i = 0; i < strand.count; i++) {
        along_chain += i > 0 ? aki_length(aki_sub(animated[i], animated[i - 1])) : 0;
        double share = along_chain > 0 ? along_chain / chain_length : 0;
        double point[3];
        aki_spline_at_distance(self->path, covered.start + share * covered.length, point);
        points[i] = aki_vec_from(point);
    }
    place_root(&strand, animated, points, self->up);
    aki_strand_reshape(&strand, points, true);
}

static void finalize(aki_object *object) {
    aki_release(((follow_path *)object)->path);
    aki_modifier_finalize(object);
}

static const ak_follow_path_def defaults = {.up = {0, 1, 0}};

void ak_follow_path_def_init(ak_follow_path_def *def, size_t size) {
    aki_sized_write(def, size, &defaults, sizeof defaults);
}

static bool check_def(ak_error *error, const ak_follow_path_def *def) {
    const double most = AK_MAX_MAGNITUDE;
    if (!aki_check_pointer(error, "path", def->path) ||
        !aki_check_range(error, "offset", def->offset, -most, most) ||
        !aki_check_range(error, "length", def->length, 0, most) ||
        !aki_check_range(error, "speed", def->speed, -most, most) ||
        !aki_check_range(error, "the length of up", aki_length(aki_vec_from(def->up)), 1 / most,
                         most)) {
        return false;
    }
    if (def->path->width != 3) {
        aki_describe(error, AK_ERROR_ARGUMENT, "a path's points need 3 numbers each, got %u",
                     def->path->width);
    }
    return def->path->width == 3;
}

static void hash_settings(follow_path *self, aki_joint_span span) {
    const double settings[] = {span.root,   span.tip,           self->offset, self->length,
                               self->speed, self->chain_length, self->loop,   self->model_space};
    aki_modifier_hash(&self->modifier, settings, sizeof settings);
    aki_modifier_hash(&self->modifier, &self->up, sizeof self->up);
    aki_modifier_hash(&self->modifier, &self->path->object.hash, sizeof(uint64_t));
}

ak_modifier *ak_follow_path_create(const ak_follow_path_def *def, ak_error *error) {
    ak_follow_path_def given = defaults;
    aki_joint_span span;
    if (!aki_sized_read(error, "ak_follow_path_def", &given, sizeof given, def) ||
        !aki_find_span(error, given.skeleton, given.root, given.tip, &span) ||
        !check_def(error, &given)) {
        return NULL;
    }
    follow_path *self = aki_modifier_create(error, given.allocator, given.skeleton, "follow path",
                                            sizeof *self + span.count * sizeof(uint32_t));
    if (self == NULL) {
        return NULL;
    }
    self->path = aki_retain(given.path);
    self->offset = given.offset;
    self->length = given.length;
    self->speed = given.speed;
    self->up = aki_direction(aki_vec_from(given.up), (aki_vec){0, 1, 0});
    self->chain_length = given.chain_length;
    self->loop = given.loop;
    self->model_space = given.model_space;
    aki_list_span(given.skeleton, span, self->joints);
    hash_settings(self, span);

    ak_modifier *modifier = &self->modifier;
    modifier->object.finalize = finalize;
    modifier->joints = self->joints;
    modifier->joint_count = span.count;
    modifier->scratch_size = 2 * sizeof(aki_vec) * span.count;
    modifier->apply = apply;
    return modifier;
}
