// Crossfades from one clip to another and prints a marker, with nothing but libanimkit.
//
//     cmake -S csrc -B build/c && cmake --build build/c
//     cc examples/crossfade.c -Icsrc/include -Lbuild/c -lanimkit -Wl,-rpath,build/c -o crossfade
#include <animkit/animkit.h>

#include <stdio.h>
#include <stdlib.h>

static void fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void check(const ak_world *world, ak_status status) {
    if (status != AK_OK) {
        fail(ak_world_error(world));
    }
}

static ak_skeleton *make_skeleton(void) {
    ak_skeleton_def def;
    ak_skeleton_def_init(&def, sizeof def);
    def.joint_count = 2;
    def.names = (const char *[]){"Hips", "Head"};
    def.parents = (const int32_t[]){-1, 0};
    def.translations = (const float[]){0, 0, 0, 0, 0.5F, 0};

    ak_error error;
    ak_skeleton *skeleton = ak_skeleton_create(&def, &error);
    if (skeleton == NULL) {
        fail(error.message);
    }
    return skeleton;
}

// Adds a looped clip of one second that holds the hips at a height, with a marker at 0.25 s.
static void add_clip(ak_world *world, const char *id, float height) {
    ak_channel hips;
    ak_channel_init(&hips, sizeof hips);
    hips.target = "Hips";
    hips.property = "translation";
    hips.keys.count = 2;
    hips.keys.width = 3;
    hips.keys.times = (const ak_time[]){0, AK_SECOND};
    hips.keys.values = (const float[]){0, height, 0, 0, height, 0};

    ak_clip_def def;
    ak_clip_def_init(&def, sizeof def);
    def.name = id;
    def.looped = true;
    def.channels = &hips;
    def.channel_count = 1;
    def.markers = &(ak_marker){.time = AK_SECOND / 4, .name = "Step", .value = "left"};
    def.marker_count = 1;

    ak_error error;
    ak_clip *clip = ak_clip_create(&def, &error);
    if (clip == NULL) {
        fail(error.message);
    }
    check(world, ak_world_set_asset(world, id, clip));
    ak_clip_release(clip);
}

static ak_kit_id make_kit(ak_world *world) {
    ak_anim_def bank[2];
    ak_anim_def_init(&bank[0], sizeof bank[0]);
    bank[0].name = "Stand";
    bank[0].id = "stand";
    bank[0].group = "Locomotion";
    bank[0].fade_in = 0;

    ak_anim_def_init(&bank[1], sizeof bank[1]);
    bank[1].name = "Sneak";
    bank[1].id = "sneak";
    bank[1].group = "Locomotion";
    bank[1].fade_in = ak_from_seconds(0.4);
    bank[1].markers = (const char *[]){"Step"};
    bank[1].marker_count = 1;

    ak_kit_id kit;
    check(world, ak_kit_create(world, NULL, &kit));
    check(world, ak_kit_register(world, kit, bank, 2));
    return kit;
}

static float head_height(ak_world *world, const ak_skeleton *skeleton, ak_node_id model) {
    float matrices[2][16];
    ak_pose_query query;
    ak_pose_query_init(&query, sizeof query);
    query.skeleton = skeleton;
    query.models = &model;
    query.model_count = 1;
    query.matrices = &matrices[0][0];
    check(world, ak_world_poses(world, &query));
    return matrices[1][13];
}

int main(void) {
    ak_world *world;
    ak_error error;
    if (ak_world_create(NULL, &world, &error) != AK_OK) {
        fail(error.message);
    }
    add_clip(world, "stand", 1.0F);
    add_clip(world, "sneak", 0.6F);

    ak_skeleton *skeleton = make_skeleton();
    ak_model_def def;
    ak_model_def_init(&def, sizeof def);
    def.name = "Hero";
    def.skeleton = skeleton;
    ak_node_id hero;
    check(world, ak_world_spawn(world, &def, &hero));

    ak_rig_id rig;
    check(world, ak_kit_attach_rig(world, make_kit(world), hero, &rig));
    check(world, ak_rig_play(world, rig, "Stand", NULL, NULL));
    check(world, ak_rig_play(world, rig, "Sneak", NULL, NULL));

    for (int frame = 0; frame < 5; frame++) {
        check(world, ak_world_step(world, AK_SECOND / 10));
        const ak_event *event;
        while ((event = ak_world_next_event(world, 1U << AK_EVENT_MARKER)) != NULL) {
            printf("%.2f s  %s: %s (%s)\n", ak_to_seconds(event->time), event->animation,
                   event->name, event->value);
        }
        printf("%.2f s  head at %.2f\n", ak_to_seconds(ak_world_time(world)),
               head_height(world, skeleton, hero));
    }

    ak_skeleton_release(skeleton);
    ak_world_destroy(world);
    return EXIT_SUCCESS;
}
