#include "world/world.h"

#include "base/memory.h"
#include "base/sized.h"
#include "host/node_properties.h"
#include "play/evaluate.h"
#include "play/explain.h"
#include "play/holding.h"
#include "play/model.h"
#include "pose/skinning.h"

enum {
    CHECK_AHEAD = 32 // models, whose records arrive while earlier ones are checked
};

// Only a track loader can meet such a model, so the node is seldom fetched.
static bool is_dying(const aki_host *host, const aki_model *model) {
    return host->dying_nodes != 0 && aki_node_at(host, model->node)->is_dying;
}

uint32_t ak_world_models(const ak_world *world, const ak_skeleton *skeleton, ak_node_id *models,
                         uint32_t capacity) {
    uint32_t count = 0;
    if (world == NULL) {
        return 0;
    }
    const aki_play *play = &world->play;
    AKI_EACH_IN_LIST (slot, aki_model_chain(play), play->model_order) {
        const aki_model *model = aki_model_at(play, slot);
        if (slot + CHECK_AHEAD < play->models.records.count) { // most lie in the list's order
            aki_prefetch(model + CHECK_AHEAD, 1);
        }
        if (aki_same_skeleton(aki_shelf_object(&world->host.shelf, model->skeleton), skeleton) &&
            !is_dying(&world->host, model)) {
            AKI_LIST_ITEM(models, capacity, count, aki_node_id(&world->host, model->node));
        }
    }
    return count;
}

uint32_t ak_workspace_models(const ak_world *world, ak_node_id *models, uint32_t capacity) {
    uint32_t count = 0;
    if (world == NULL) {
        return 0;
    }
    const aki_play *play = &world->play;
    AKI_EACH_IN_LIST (slot, aki_model_chain(play), play->model_order) {
        uint32_t node = aki_model_at(play, slot)->node;
        if (aki_node_root(&world->host, node) == AKI_WORKSPACE) {
            AKI_LIST_ITEM(models, capacity, count, aki_node_id(&world->host, node));
        }
    }
    return count;
}

uint32_t ak_workspace_parts(const ak_world *world, ak_node_id *parts, uint32_t capacity) {
    uint32_t count = 0;
    if (world == NULL) {
        return 0;
    }
    const aki_host *host = &world->host;
    AKI_EACH_SLOT (slot, &host->nodes) {
        const aki_node *node = aki_node_at(host, slot);
        if (node->node_class == AK_CLASS_PART && !node->is_dying &&
            aki_node_root(host, slot) == AKI_WORKSPACE) {
            AKI_LIST_ITEM(parts, capacity, count, aki_node_id(host, slot));
        }
    }
    return count;
}

void ak_pose_query_init(ak_pose_query *query, size_t size) {
    aki_sized_write(query, size, &(ak_pose_query){.layout = AK_COLUMN_MAJOR}, sizeof *query);
}

static bool check_model(ak_world *world, ak_node_id id, const ak_skeleton *skeleton) {
    uint32_t node = aki_require_class(world, AK_CLASS_MODEL, id);
    if (node == 0) {
        return false;
    }
    const ak_skeleton *own = aki_node_skeleton(&world->play, node);
    if (!aki_same_skeleton(own, skeleton)) {
        aki_describe(aki_error(world), AK_ERROR_ARGUMENT, "%.100s has %s skeleton",
                     aki_node_name(&world->host, node), own == NULL ? "no" : "another");
        return false;
    }
    return true;
}

// For ids that are not checked yet.
static const aki_node *node_or_none(const aki_host *host, ak_node_id id) {
    return aki_node_at(host, (uint32_t)id.bits < host->nodes.records.count ? (uint32_t)id.bits : 0);
}

static void prefetch_check(const ak_world *world, const ak_node_id *models) {
    aki_prefetch(node_or_none(&world->host, models[CHECK_AHEAD]), 1);
    const aki_node *nearer = node_or_none(&world->host, models[CHECK_AHEAD / 2]);
    if (nearer->node_class == AK_CLASS_MODEL) {
        aki_prefetch(aki_model_at(&world->play, nearer->payload), 1);
    }
}

static bool check_models(ak_world *world, const ak_pose_query *query) {
    bool valid = true;
    for (uint32_t i = 0; valid && i < query->model_count; i++) {
        if (query->model_count - i > CHECK_AHEAD) {
            prefetch_check(world, &query->models[i]);
        }
        valid = check_model(world, query->models[i], query->skeleton);
    }
    return valid;
}

static bool list_all_models(ak_world *world, const ak_pose_query *query) {
    uint32_t count = ak_world_models(world, query->skeleton, query->all_models, query->model_count);
    if (count != query->model_count) {
        aki_describe(aki_error(world), AK_ERROR_ARGUMENT,
                     "model_count is %u, but %u models have that skeleton", query->model_count,
                     count);
    }
    return count == query->model_count;
}

static bool check_query(ak_world *world, const ak_pose_query *query) {
    ak_error *error = aki_error(world);
    bool valid =
        aki_check_pointer(error, "skeleton", query->skeleton) &&
        aki_check_range(error, "layout", query->layout, AK_COLUMN_MAJOR, AK_ROW_MAJOR) &&
        (query->model_count == 0 ||
         ((query->all_models != NULL || aki_check_pointer(error, "models", query->models)) &&
          (query->locals != NULL || aki_check_pointer(error, "matrices", query->matrices))));
    if (valid && query->skinning && query->inverse_binds != NULL) {
        valid = aki_check_values(error, "an inverse bind matrix", query->inverse_binds,
                                 16 * (size_t)query->skeleton->joint_count);
    }
    return valid &&
           (query->all_models != NULL ? list_all_models(world, query) : check_models(world, query));
}

static bool is_throttled(const aki_host *host, ak_node_id model, ak_pose_stamp stamp) {
    uint32_t node = (uint32_t)model.bits;
    if (aki_node_at(host, node)->properties == 0 || stamp.model.bits != model.bits ||
        stamp.time > host->now) {
        return false;
    }
    double rate = aki_node_number(host, node, "pose_rate");
    uint32_t animator = aki_find_animator(host, node);
    return rate > 0 && host->now - stamp.time < ak_from_seconds(1 / rate) && animator != 0 &&
           aki_node_number(host, animator, "prefer_lod_enabled") != 0;
}

enum {
    MODELS_PER_SHARE = 2 * AKI_POSE_BATCH, // that a task takes at a time, at least
    MODELS_PER_TASK = 64,                  // fewer are not worth waking a thread for
};

// Tasks leave out the models whose hooks are not thread-safe, and the caller poses those
// afterwards.
typedef enum pose_pass {
    ALL_MODELS,
    FOR_ANY_THREAD,
    FOR_CALLING_THREAD,
} pose_pass;

typedef struct pose_job {
    ak_world *world;
    const ak_pose_query *query;
    aki_matrix_format format;
    size_t row_floats; // of the matrices
    pose_pass pass;
    atomic_size_t next;

    // For a palette: the skin's joints as indices, and room for a whole pose a task.
    const uint32_t *skin_joints;
    float *whole_poses;
} pose_job;

static aki_workspace *workspace_of(ak_world *world, uint32_t task) {
    return task == 0 ? &world->play.for_poses : (aki_workspace *)world->workspaces.items + task - 1;
}

static void write_matrices(const pose_job *job, uint32_t task, const aki_local_pose *pose,
                           size_t row) {
    const ak_pose_query *query = job->query;
    const aki_kernels *kernels = job->world->play.kernels;
    void *scratch = workspace_of(job->world, task)->scratch;
    float *out = query->matrices + row * job->row_floats;
    if (query->skin == NULL) {
        aki_matrix_format format = job->format;
        format.ahead = row + 1 < query->model_count ? job->row_floats : 0;
        kernels->to_model(query->skeleton, &format, pose, out, scratch);
        return;
    }
    float *whole = job->whole_poses + (size_t)task * query->skeleton->joint_count * 16;
    kernels->to_model(query->skeleton, &job->format, pose, whole, scratch);
    aki_write_palette(query->skin, job->skin_joints, whole, query->layout, out);
}

static bool is_due(const pose_job *job, aki_workspace *workspace, size_t row) {
    const aki_play *play = &job->world->play;
    ak_node_id id = job->query->models[row];
    const ak_pose_stamp *stamps = job->query->stamps;
    return (job->pass == ALL_MODELS ||
            aki_needs_calling_thread(play, workspace, (uint32_t)id.bits) ==
                (job->pass == FOR_CALLING_THREAD)) &&
           (stamps == NULL || !is_throttled(play->host, id, stamps[row]));
}

static void write_locals(const pose_job *job, const aki_workspace *workspace, const size_t *rows,
                         uint32_t count) {
    const ak_skeleton *skeleton = job->query->skeleton;
    for (uint32_t i = 0; i < count; i++) {
        job->world->play.kernels->to_transforms(
            skeleton, workspace->poses[i], job->query->locals + rows[i] * skeleton->joint_count,
            rows[i] + 1 < job->query->model_count ? skeleton->joint_count : 0);
    }
}

static void write_share(const pose_job *job, uint32_t task, size_t first, size_t end) {
    aki_workspace *workspace = workspace_of(job->world, task);
    const aki_play *play = &job->world->play;
    const ak_pose_query *query = job->query;
    aki_pose_batch batch;
    batch.count = batch.control_count = 0;
    size_t rows[AKI_POSE_BATCH];
    uint32_t filled = 0;
    for (size_t i = first; i < end; i++) {
        ak_node_id id = query->models[i];
        if (job->pass != FOR_CALLING_THREAD) { // which passes over most
            aki_prefetch_ahead(play, &query->models[i], query->model_count - i);
        }
        if (is_due(job, workspace, i)) {
            if (query->stamps != NULL) {
                query->stamps[i] = (ak_pose_stamp){id, play->host->now};
            }
            rows[filled] = i;
            if (query->matrices != NULL && query->skin != NULL) {
                aki_prefetch_output(query->matrices + i * job->row_floats,
                                    job->row_floats * sizeof(float));
            }
            if (query->tracks_only) {
                aki_mix_tracks(play, workspace, (uint32_t)id.bits, workspace->poses[filled]);
            } else {
                aki_add_to_batch(play, workspace, &batch, (uint32_t)id.bits);
            }
            filled++;
        }
        // Only IK gains by a batch. Otherwise one pose is written out while the next is mixed.
        if (filled == AKI_POSE_BATCH || batch.control_count == 0 || i + 1 == end) {
            aki_finish_batch(play, workspace, &batch);
            if (query->locals != NULL) {
                write_locals(job, workspace, rows, filled);
            }
            for (uint32_t at = 0; query->matrices != NULL && at < filled; at++) {
                write_matrices(job, task, workspace->poses[at], rows[at]);
            }
            filled = 0;
        }
    }
}

// Evaluating only reads the world, so tasks share nothing but the count of what has been taken.
static void write_poses(void *context, uint32_t task) {
    pose_job *job = context;
    size_t count = job->query->model_count;
    size_t run = MODELS_PER_SHARE * (1 + count / 1024); // neighbours keep their records together
    for (size_t first; (first = atomic_fetch_add(&job->next, run)) < count;) {
        write_share(job, task, first, first + run < count ? first + run : count);
    }
    if (job->format.streamed) {
        aki_end_streaming();
    }
}

static bool reserve_workspaces(ak_world *world, uint32_t tasks) {
    for (uint32_t task = 0; task < tasks; task++) {
        if (task > world->workspaces.count) {
            if (!aki_array_reserve(&world->workspaces, 1)) {
                return false;
            }
            aki_array_push(&world->workspaces);
        }
        if (!aki_workspace_reserve(&world->play, workspace_of(world, task))) {
            return false;
        }
    }
    return true;
}

static bool prepare_palette(pose_job *job, uint32_t tasks) {
    const ak_skin *skin = job->query->skin;
    const ak_skeleton *skeleton = job->query->skeleton;
    size_t floats = (size_t)tasks * skeleton->joint_count * 16;
    size_t bytes = floats * sizeof(float) + skin->joint_count * sizeof(uint32_t);
    if (!aki_array_reserve(&job->world->skinning, bytes / sizeof(aki_matrix) + 1)) {
        return false;
    }
    job->whole_poses = job->world->skinning.items;
    uint32_t *joints = (uint32_t *)(job->whole_poses + floats);
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        joints[i] = (uint32_t)aki_skeleton_find(skeleton, skin->joints[i]);
    }
    job->skin_joints = joints;
    return true;
}

static bool prepare_skinning(pose_job *job) {
    ak_world *world = job->world;
    const ak_pose_query *query = job->query;
    size_t count = query->skeleton->joint_count;
    size_t bytes = count * (sizeof(aki_matrix) + sizeof(aki_frame)); // factors, then scratch
    if (!aki_array_reserve(&world->skinning, bytes / sizeof(aki_matrix) + 1)) {
        return false;
    }
    aki_matrix *factors = world->skinning.items;
    aki_prepare_skinning(query->skeleton, query->inverse_binds, query->layout,
                         (aki_frame *)(factors + count), factors);
    job->format.factors = factors;
    return true;
}

// A palette is picked from whole poses, which are read again at once.
static aki_matrix_format format_of(const ak_pose_query *query) {
    size_t size = sizeof(float[16]) * query->skeleton->joint_count * query->model_count;
    return (aki_matrix_format){
        .factors = query->skeleton->offset_matrices,
        .layout = query->skin == NULL ? query->layout : AK_COLUMN_MAJOR,
        .streamed = query->skin == NULL && aki_should_stream(query->matrices, size),
    };
}

static void run_job(pose_job *job, uint32_t tasks) {
    ak_world *world = job->world;
    if (tasks == 1) {
        write_poses(job, 0);
        return;
    }
    job->pass = world->play.has_calling_thread_hooks ? FOR_ANY_THREAD : ALL_MODELS;
    world->run_tasks(world->tasks_context, write_poses, job, tasks);
    if (job->pass == FOR_ANY_THREAD) {
        job->pass = FOR_CALLING_THREAD;
        atomic_store(&job->next, 0);
        write_poses(job, 0);
    }
}

ak_status ak_world_poses(ak_world *world, const ak_pose_query *query) {
    ak_pose_query full = {0};
    ak_skin skin;
    if (!aki_check_not_in_hook(world) ||
        !aki_sized_read(aki_error(world), "ak_pose_query", &full, sizeof full, query) ||
        !check_query(world, &full) ||
        (full.skin != NULL && !aki_read_skin(aki_error(world), full.skeleton, full.skin, &skin))) {
        return aki_refusal(world);
    }
    full.models = full.all_models != NULL ? full.all_models : full.models;
    full.skin = full.skin != NULL && full.matrices != NULL ? &skin : NULL;
    uint32_t tasks = full.model_count / MODELS_PER_TASK;
    tasks = tasks < 1 ? 1 : tasks < world->threads ? tasks : world->threads;
    pose_job job = {.world = world, .query = &full, .format = format_of(&full)};
    job.row_floats =
        16 * (size_t)(full.skin != NULL ? skin.joint_count : full.skeleton->joint_count);
    bool prepared =
        full.skin != NULL ? prepare_palette(&job, tasks) : !full.skinning || prepare_skinning(&job);
    if (!prepared || !reserve_workspaces(world, tasks)) {
        return AKI_HOST_OUT_OF_MEMORY(&world->host);
    }
    run_job(&job, tasks);
    return AK_OK;
}

ak_status ak_model_explain(ak_world *world, ak_node_id model, ak_explanation *explanation,
                           size_t size) {
    uint32_t node = aki_require_class(world, AK_CLASS_MODEL, model);
    if (node == 0 || !aki_check_pointer(aki_error(world), "explanation", explanation) ||
        !aki_check_has_pose(world, node)) {
        return aki_refusal(world);
    }
    ak_explanation ours;
    if (!aki_explain(&world->play, node, &world->explanation, &ours)) {
        return AKI_HOST_OUT_OF_MEMORY(&world->host);
    }
    aki_sized_write(explanation, size, &ours, sizeof ours);
    return AK_OK;
}

ak_status ak_world_measure_pops(ak_world *world, bool on) {
    if (!aki_check_not_in_callback(world, "measure pops")) {
        return aki_refusal(world);
    }
    world->play.pop_meter.is_on = on;
    return AK_OK;
}

uint32_t ak_world_pops(const ak_world *world, ak_pop *pops, uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t slot = 0; world != NULL && slot < world->play.pop_meter.pops.count; slot++) {
        const ak_pop *pop = (const ak_pop *)world->play.pop_meter.pops.items + slot;
        if (pop->track.bits != 0) {
            AKI_LIST_ITEM(pops, capacity, count, *pop);
        }
    }
    return count;
}

static aki_space current_space(aki_play *play, uint32_t node) {
    aki_node_transform transform = aki_current_transform(play, &play->for_poses, node);
    return aki_space_of(&transform);
}

ak_status ak_joint_read(ak_world *world, ak_node_id model, const char *joint, double position[3],
                        double rotation[4]) {
    ak_error *error = aki_error(world);
    uint32_t node = aki_require_class(world, AK_CLASS_MODEL, model);
    if (node == 0 || !aki_check_pointer(error, "position", position) ||
        !aki_check_pointer(error, "rotation", rotation)) {
        return aki_refusal(world);
    }
    aki_play *play = &world->play;
    if (!aki_require_site(play, node, joint)) {
        return aki_refusal(world);
    }
    if (!aki_workspace_reserve(play, &play->for_poses)) {
        return AKI_OUT_OF_MEMORY(error);
    }
    aki_space to_world = current_space(play, node);
    aki_posture posture = aki_evaluate(play, &play->for_poses, node, play->for_poses.poses[0]);
    aki_placement placement = aki_site_in_world(&to_world, posture, joint);
    aki_vec_to(placement.position, position);
    aki_quat_to(placement.rotation, rotation);
    return AK_OK;
}

ak_status ak_joints_read(ak_world *world, ak_node_id model, double *placements,
                         uint32_t joint_count) {
    ak_error *error = aki_error(world);
    uint32_t node = aki_require_class(world, AK_CLASS_MODEL, model);
    if (node == 0 || !aki_check_pointer(error, "placements", placements)) {
        return aki_refusal(world);
    }
    aki_play *play = &world->play;
    const ak_skeleton *skeleton = aki_node_skeleton(play, node);
    if (skeleton == NULL || skeleton->joint_count != joint_count) {
        return AKI_FAIL(error, AK_ERROR_ARGUMENT, "%.100s has %u joints, not %u",
                        aki_node_name(&world->host, node),
                        skeleton != NULL ? skeleton->joint_count : 0, joint_count);
    }
    if (!aki_workspace_reserve(play, &play->for_poses) ||
        !aki_array_reserve(&world->pivots, joint_count)) {
        return AKI_OUT_OF_MEMORY(error);
    }
    aki_space to_world = current_space(play, node);
    aki_posture posture = aki_evaluate(play, &play->for_poses, node, play->for_poses.poses[0]);
    aki_joints_in_world(&to_world, posture, world->pivots.items, (double (*)[7])placements);
    return AK_OK;
}
