// Plays a crowd with fades, easings, a graph, a layer, IK, a tail and a foot planter, and prints a
// hash of every pose and state. It must be the same on any machine and with any number of threads.
// So that threads meet, models aim at each other's joints, some have a pose rate, and some are
// posed twice.
//
//     crowd THREADS [host]     "host" lends the world a task system of our own
#include "aligned.h"

#include <animkit/animkit.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define MUST(call) ((call) == AK_OK ? (void)0 : fail(ak_world_error(world)))

enum {
    RIGS = 301, // no multiple of a batch
    ROWS = RIGS + 20,
    JOINTS = 11,
    KEYS = 5,
    FRAMES = 90,
    MAX_THREADS = 16
};

static const char *const joints[JOINTS] = {"Root", "Hips",  "Spine", "Head",  "Thigh", "Shin",
                                           "Foot", "Tail0", "Tail1", "Tail2", "Tail3"};
static ak_world *world;
static ak_error error;

static void fail(const char *message) {
    (void)fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void *made(void *asset) {
    if (asset == NULL) {
        fail(error.message);
    }
    return asset;
}

// From -1 to 1, and exact in a float, so that the input is the same everywhere.
static float noise(void) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (float)(state >> 16) / 32768 - 1;
}

static ak_skeleton *make_skeleton(void) {
    float translations[JOINTS * 3];
    for (size_t i = 0; i < COUNT_OF(translations); i++) {
        translations[i] = noise();
    }
    ak_skeleton_def def;
    ak_skeleton_def_init(&def, sizeof def);
    def.joint_count = JOINTS;
    def.names = joints;
    def.parents = (const int32_t[]){-1, 0, 1, 2, 1, 4, 5, 1, 7, 8, 9};
    def.translations = translations;
    return made(ak_skeleton_create(&def, &error));
}

static const ak_clip *add_clip(const char *id, ak_time length, ak_easing easing) {
    ak_time times[KEYS];
    float values[JOINTS][KEYS * 4];
    ak_channel channels[JOINTS];
    for (int key = 0; key < KEYS; key++) {
        times[key] = length * key / (KEYS - 1);
    }
    for (int joint = 0; joint < JOINTS; joint++) {
        for (int i = 0; i < KEYS * 4; i++) {
            values[joint][i] = i % 4 == 3 ? 2 : noise();
        }
        ak_channel_init(&channels[joint], sizeof *channels);
        channels[joint].target = joints[joint];
        channels[joint].property = joint == 0 ? "translation" : "rotation";
        channels[joint].keys = (ak_keys){.count = KEYS,
                                         .width = joint == 0 ? 3 : 4,
                                         .times = times,
                                         .values = values[joint],
                                         .easing_count = 1,
                                         .easings = &easing};
    }
    ak_clip_def def;
    ak_clip_def_init(&def, sizeof def);
    def.name = id;
    def.looped = true;
    def.channels = channels;
    def.channel_count = JOINTS;
    ak_clip *clip = made(ak_clip_create(&def, &error));
    MUST(ak_world_set_asset(world, id, clip));
    ak_clip_release(clip);
    return clip;
}

static void add_graph(void) {
    const ak_blend_node nodes[] = {
        {.clip = add_clip("walk", AK_SECOND, (ak_easing){.curve = AK_CURVE_LINEAR})},
        {.clip =
             add_clip("run", AK_SECOND * 7 / 10, (ak_easing){AK_CURVE_SINE, AK_EASE_IN_OUT, 0})},
        {.clip = add_clip("leap", AK_SECOND / 2, (ak_easing){AK_CURVE_ELASTIC, AK_EASE_OUT, 0.3F})},
        {.type = AK_BLEND_LERP,
         .children = (const ak_blend_child[]){{.node = 0}, {.node = 1}},
         .child_count = 2},
    };
    const ak_state states[] = {
        {.name = "move", .motion = 3, .speed = 1, .blend_in = AK_UNSET, .blend_out = AK_UNSET},
        {.name = "leap", .motion = 2, .speed = 1, .blend_in = AK_UNSET, .blend_out = AK_UNSET},
    };
    const ak_transition transitions[] = {
        {.to = 1,
         .conditions = &(ak_condition){0, AK_GREATER, 0.9},
         .condition_count = 1,
         .exit_time = AK_UNSET,
         .fade = AK_SECOND / 5},
        {.to = 0, .exit_time = 1, .fade = AK_SECOND / 4},
    };
    ak_graph_def def;
    ak_graph_def_init(&def, sizeof def);
    def.parameters = &(ak_parameter){.name = "pace"};
    def.parameter_count = 1;
    def.nodes = nodes;
    def.node_count = COUNT_OF(nodes);
    def.states = states;
    def.state_count = COUNT_OF(states);
    def.transitions = transitions;
    def.transition_count = COUNT_OF(transitions);
    ak_graph *graph = made(ak_graph_create(&def, &error));
    MUST(ak_world_set_graph(world, "gait", graph));
    ak_graph_release(graph);
}

static ak_kit_id make_kit(void) {
    ak_kit_id kit;
    MUST(ak_kit_create(world, NULL, &kit));
    ak_layer_def layer;
    ak_layer_def_init(&layer, sizeof layer);
    layer.name = "Upper";
    layer.mask = &joints[2];
    layer.mask_count = 2;
    layer.weight = 0.7;
    MUST(ak_kit_register_layer(world, kit, &layer));

    ak_anim_def bank[2];
    ak_anim_def_init(&bank[0], sizeof *bank);
    bank[0].name = "Gait";
    bank[0].id = "gait";
    bank[0].fade_in = AK_SECOND / 3;
    bank[1] = bank[0];
    bank[1].name = "Wave";
    bank[1].id = "leap";
    bank[1].layer = "Upper";
    MUST(ak_kit_register(world, kit, bank, COUNT_OF(bank)));
    return kit;
}

static void add_control(ak_rig_id rig, ak_ik_type type, const char *root, const char *effector,
                        ak_node_id pole) {
    ak_ik_def def;
    ak_ik_def_init(&def, sizeof def);
    def.name = def.end_effector = effector;
    def.type = type;
    def.chain_root = root;
    def.target = &(ak_value){.type = AK_VALUE_VECTOR, .count = 3, .vector = (double[]){1, 1, -2}};
    def.properties =
        &(ak_property){"pole", {.type = AK_VALUE_JOINT, .text = "Tail3", .node = pole}};
    def.property_count = 1;
    MUST(ak_rig_ik(world, rig, &def, NULL));
}

static ak_modifier *make_planter(const ak_skeleton *skeleton) {
    double heights[16 * 16];
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = (double)noise() / 2;
    }
    ak_height_field_def grid;
    ak_height_field_def_init(&grid, sizeof grid);
    grid.heights = heights;
    grid.rows = grid.columns = 16;
    grid.origin[0] = grid.origin[1] = -3;
    grid.spacing[0] = grid.spacing[1] = 0.4;
    ak_foot_planter_def def;
    ak_foot_planter_def_init(&def, sizeof def);
    def.skeleton = skeleton;
    def.feet = &(ak_leg){.foot = "Foot"};
    def.foot_count = 1;
    def.height_field = made(ak_height_field_create(&grid, &error));
    ak_modifier *planter = made(ak_foot_planter_create(&def, &error));
    ak_height_field_release(def.height_field);
    return planter;
}

static void populate(const ak_skeleton *skeleton, ak_node_id *models, ak_rig_id *rigs) {
    ak_tail_def tail;
    ak_tail_def_init(&tail, sizeof tail);
    tail.skeleton = skeleton;
    tail.root = "Tail0";
    tail.tip = "Tail3";
    ak_modify_def modify;
    ak_modify_def_init(&modify, sizeof modify);
    modify.name = "Tail";
    modify.modifier = made(ak_tail_create(&tail, &error));
    ak_modify_def plant = modify;
    plant.name = "Feet";
    plant.modifier = make_planter(skeleton);
    ak_model_def model;
    ak_model_def_init(&model, sizeof model);
    model.name = "Lizard";
    model.skeleton = skeleton;

    ak_kit_id kit = make_kit();
    for (int i = 0; i < RIGS; i++) {
        MUST(ak_world_spawn(world, &model, &models[i]));
        MUST(ak_kit_attach_rig(world, kit, models[i], &rigs[i]));
        MUST(ak_rig_play(world, rigs[i], "Gait", NULL, NULL));
        MUST(ak_rig_play(world, rigs[i], "Wave", NULL, NULL));
        MUST(ak_rig_modify(world, rigs[i], &modify, NULL));
        if (i % 3 != 0) {
            MUST(ak_rig_modify(world, rigs[i], &plant, NULL));
        }
        add_control(rigs[i], AK_IK_LOOK_AT, "Spine", "Head", models[0]);
        add_control(rigs[i], AK_IK_POSITION, i % 2 == 0 ? "Thigh" : "Hips", "Foot", models[i / 2]);
        if (i % 7 == 0) {
            ak_value rate = {.type = AK_VALUE_NUMBER, .number = 20};
            MUST(ak_node_set(world, models[i], "pose_rate", &rate));
        }
    }
    memcpy(models + RIGS, models, (ROWS - RIGS) * sizeof *models);
    ak_modifier_release(modify.modifier);
    ak_modifier_release(plant.modifier);
}

static void stir(const ak_rig_id *rigs, ak_crowd_setting setting, const char *name) {
    static double values[RIGS * 3];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        values[i] = noise();
    }
    ak_crowd_edit edit;
    ak_crowd_edit_init(&edit, sizeof edit);
    edit.setting = setting;
    edit.rigs = rigs;
    edit.rig_count = RIGS;
    edit.values = values;
    edit.name = name;
    edit.key = "pace";
    MUST(ak_crowd_apply(world, &edit, NULL));
}

static void *allocate(void *count, size_t size, size_t alignment) {
    ++*(size_t *)count;
    return allocate_aligned(size, alignment);
}

static void release(void *count, void *memory, size_t size) {
    (void)count, (void)size;
    free_aligned(memory);
}

#ifdef __unix__
#include <pthread.h>

typedef struct errand {
    ak_task *task;
    void *context;
    uint32_t index;
} errand;

static void *run_errand(void *given) {
    const errand *own = given;
    own->task(own->context, own->index);
    return NULL;
}

static void run_tasks(void *calls, ak_task *task, void *context, uint32_t count) {
    pthread_t threads[MAX_THREADS];
    errand errands[MAX_THREADS];
    ++*(int *)calls;
    for (uint32_t i = 0; i < count; i++) {
        errands[i] = (errand){task, context, count - 1 - i};
        if (pthread_create(&threads[i], NULL, run_errand, &errands[i]) != 0) {
            fail("no thread");
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
}
#else
static void run_tasks(void *calls, ak_task *task, void *context, uint32_t count) {
    ++*(int *)calls;
    while (count > 0) {
        task(context, --count);
    }
}
#endif

static uint64_t fold(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    }
    return hash;
}

int main(int argc, char **argv) {
    int lent_calls = 0;
    size_t allocations = 0;
    bool lends = argc == 3 && strcmp(argv[2], "host") == 0;
    ak_world_def def;
    ak_world_def_init(&def, sizeof def);
    def.threads = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
    def.run_tasks = lends ? run_tasks : NULL;
    def.tasks_context = &lent_calls;
    def.allocator = &(ak_allocator){allocate, release, &allocations};
    if (def.threads < 1 || def.threads > MAX_THREADS) {
        fail("usage: crowd THREADS [host]");
    }
    if (ak_world_create(&def, &world, &error) != AK_OK) {
        fail(error.message);
    }
    static ak_node_id models[ROWS];
    static ak_pose_stamp stamps[ROWS];
    static ak_rig_id rigs[RIGS];
    static float matrices[ROWS * JOINTS * 16];
    ak_skeleton *skeleton = make_skeleton();
    add_graph();
    populate(skeleton, models, rigs);
    ak_pose_query query;
    ak_pose_query_init(&query, sizeof query);
    query.skeleton = skeleton;
    query.models = models;
    query.model_count = ROWS;
    query.stamps = stamps;
    query.matrices = matrices;

    uint64_t hash = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        allocations = frame == FRAMES / 2 ? 0 : allocations;
        if (frame % 10 == 0) {
            stir(rigs, AK_CROWD_NUMBER, "Gait");
            stir(rigs, AK_CROWD_IK_TARGET, "Foot");
            query.skinning = !query.skinning;
            memset(stamps, 0, sizeof stamps);
        }
        MUST(ak_world_step(world, AK_SECOND / 60));
        MUST(ak_world_poses(world, &query));
        hash = fold(hash ^ ak_world_hash(world), matrices, sizeof matrices);
        while (ak_world_next_event(world, AK_ALL_EVENTS) != NULL) {
        }
    }
    if (allocations > 0) {
        fail("a steady frame allocated");
    }
    if (lends && lent_calls != FRAMES) {
        fail("the world did not use the host's task system");
    }
    (void)fprintf(stderr, "%s, threads: %u\n", ak_world_simd(world), def.threads);
    printf("%016llx\n", (unsigned long long)hash);
    ak_skeleton_release(skeleton);
    ak_world_destroy(world);
    return EXIT_SUCCESS;
}
