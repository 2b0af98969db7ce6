// The knight in an engine: his bank, layers and graphs all come from one baked file. This makes the
// calls of knight.toml, and prints his events, and his place and a hash of his pose at each frame.
//
//     animkit convert knight.toml knight.akb
//     cmake -S csrc -B build/c && cmake --build build/c
//     cc examples/third_person/knight.c -Icsrc/include -Lbuild/c -lanimkit -Wl,-rpath,build/c
//     ./a.out knight.akb
#include <animkit/animkit.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    RATE = 60,
    FRAMES = 5 * RATE
};

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static void check(const ak_world *world, ak_status status) {
    require(status == AK_OK, ak_world_error(world));
}

static ak_bundle *load(const char *path) {
    FILE *file = fopen(path, "rb");
    require(file != NULL && fseek(file, 0, SEEK_END) == 0, "cannot open the file");
    long size = ftell(file);
    require(size > 0 && size <= AK_MAX_BAKED_BYTES, "not the size of an .akb file");
    void *bytes = malloc(size);
    require(bytes != NULL && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, size, 1, file) == 1,
            "cannot read the file");
    fclose(file);

    ak_error error;
    ak_bundle *bundle = ak_bundle_load(bytes, size, NULL, &error);
    free(bytes);
    require(bundle != NULL, error.message);
    return bundle;
}

static void steer(ak_world *world, ak_rig_id rig, const char *key, ak_value_type type,
                  double number) {
    ak_value value = {.type = type, .number = number};
    check(world, ak_rig_set_parameter(world, rig, "Legs", key, &value));
}

static void trigger(ak_world *world, ak_rig_id rig, const char *animation, const char *name) {
    check(world, ak_track_trigger(world, ak_rig_track(world, rig, animation), name));
}

static void look_at(ak_world *world, ak_rig_id rig, const double foe[3]) {
    static const double ahead[] = {0, 0, 1};
    ak_property forward = {"forward", {.type = AK_VALUE_VECTOR, .count = 3, .vector = ahead}};
    ak_value target = {.type = AK_VALUE_VECTOR, .count = 3, .vector = foe};
    ak_ik_def look;
    ak_ik_def_init(&look, sizeof look);
    look.name = "Look";
    look.end_effector = "head";
    look.target = &target;
    look.properties = &forward;
    look.property_count = 1;
    look.fade_in = 3 * AK_SECOND / 10;
    check(world, ak_rig_ik(world, rig, &look, NULL));
}

static void take_input(ak_world *world, ak_rig_id rig, int frame) {
    switch (frame) {
    case 0:
        check(world, ak_rig_play(world, rig, "Legs", NULL, NULL));
        break;
    case 12:
        steer(world, rig, "speed", AK_VALUE_NUMBER, 0.7);
        break;
    case 30:
        look_at(world, rig, (const double[]){4, 1.5, 6});
        break;
    case 60:
        steer(world, rig, "speed", AK_VALUE_NUMBER, 3.8);
        break;
    case 90:
        steer(world, rig, "side", AK_VALUE_NUMBER, 1);
        steer(world, rig, "strafing", AK_VALUE_BOOL, true);
        break;
    case 120:
        check(world, ak_rig_play(world, rig, "Aim", NULL, NULL));
        break;
    case 150:
        steer(world, rig, "strafing", AK_VALUE_BOOL, false);
        steer(world, rig, "speed", AK_VALUE_NUMBER, 0);
        break;
    case 180:
        check(world, ak_rig_play(world, rig, "Combo", NULL, NULL));
        break;
    case 192:
        trigger(world, rig, "Combo", "attack");
        break;
    case 252:
        check(world, ak_rig_stop(world, rig, "Combo", AK_SECOND / 5));
        trigger(world, rig, "Legs", "dodge");
        break;
    default:
        break;
    }
}

static const char *or_dash(const char *text) {
    return text != NULL && text[0] != '\0' ? text : "-";
}

static void print_events(ak_world *world) {
    for (const ak_event *event; (event = ak_world_next_event(world, AK_ALL_EVENTS)) != NULL;) {
        if (event->topic != NULL) {
            printf("%.9f s  %s %s %s %s\n", ak_to_seconds(event->time), event->topic,
                   or_dash(event->animation), or_dash(event->name), or_dash(event->value));
        }
    }
}

// FNV-1a. A renderer would take the matrices instead.
static uint32_t hash_of(const void *bytes, size_t size) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619U;
    }
    return hash;
}

int main(int count, char **arguments) {
    require(count == 2, "usage: knight knight.akb");
    ak_bundle *bundle = load(arguments[1]);
    ak_error error;
    ak_world *world;
    require(ak_world_create(NULL, &world, &error) == AK_OK, error.message);
    ak_kit_id kit;
    check(world, ak_kit_create(world, NULL, &kit));
    check(world, ak_kit_register_bundle(world, kit, bundle));

    ak_model_def model;
    ak_model_def_init(&model, sizeof model);
    model.name = "Knight";
    model.skeleton = ak_bundle_skeleton(bundle);
    require(model.skeleton != NULL, "the file has no skeleton");
    ak_node_id knight;
    ak_rig_id rig;
    check(world, ak_world_spawn(world, &model, &knight));
    check(world, ak_kit_attach_rig(world, kit, knight, &rig));

    size_t size = 16 * sizeof(float) * ak_skeleton_joint_count(model.skeleton);
    float *pose = malloc(size);
    require(pose != NULL, "out of memory");
    for (int frame = 0; frame <= FRAMES; frame++) {
        if (frame > 0) {
            check(world, ak_world_step(world, AK_SECOND / RATE));
        }
        take_input(world, rig, frame);
        print_events(world);
        ak_value place;
        check(world, ak_model_pose(world, knight, AK_ROW_MAJOR, pose));
        check(world, ak_node_get(world, knight, "position", &place));
        printf("frame %d  pose %08x  at %.17g %.17g\n", frame, (unsigned)hash_of(pose, size),
               place.vector[0], place.vector[2]);
    }

    free(pose);
    ak_world_destroy(world);
    ak_bundle_release(bundle);
    return EXIT_SUCCESS;
}
