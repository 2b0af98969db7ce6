// The .akb loader under libFuzzer. It aborts on a broken promise; docs/assurance.md lists them.
#include "../driver/driver.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHECKSUM_AT = 12,
    SIZE_AT = 16,
    HEADER_SIZE = 24
};

_Noreturn void fail(const char *file, int line, const char *condition) {
    (void)fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
    abort();
}

static void put_u32(uint8_t *to, uint32_t number) {
    for (int i = 0; i < 4; i++) {
        to[i] = (uint8_t)(number >> 8 * i);
    }
}

// Without this, hardly any change would get past the header.
static void repair(uint8_t *file, size_t size) {
    put_u32(file + SIZE_AT, (uint32_t)size);
    uint32_t crc = UINT32_MAX;
    for (size_t i = SIZE_AT; i < size; i++) {
        crc ^= file[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1) * 0xEDB88320U;
        }
    }
    put_u32(file + CHECKSUM_AT, ~crc);
}

static void sample(const ak_clip *clip, const ak_skeleton *skeleton) {
    ak_binding_def def;
    ak_binding_def_init(&def, sizeof def);
    def.clip = clip;
    def.skeleton = skeleton;
    ak_binding *binding = ak_binding_create(&def, NULL);
    CHECK(binding != NULL);

    ak_time end = ak_clip_pose_length(clip);
    ak_time times[] = {0, end / 3, end - 1, ak_clip_length(clip)};
    size_t count = sizeof times / sizeof *times;
    size_t joints = count * ak_skeleton_joint_count(skeleton);
    float *out = malloc(joints * 16 * sizeof *out);
    CHECK(out != NULL);
    CHECK(ak_sample_local(binding, times, count, (ak_transform *)out, NULL) == AK_OK);
    for (size_t i = 0; i < joints * 10; i++) {
        CHECK(isfinite(out[i]));
    }
    CHECK(ak_sample_model(binding, times, count, AK_ROW_MAJOR, out, NULL) == AK_OK);
    free(out);
    ak_binding_release(binding);
}

static void use_clips(const ak_bundle *bundle) {
    for (uint32_t i = 0; i < ak_bundle_clip_count(bundle); i++) {
        const ak_clip *clip = ak_bundle_clip(bundle, i);
        CHECK(ak_bundle_find_clip(bundle, ak_bundle_clip_name(bundle, i), NULL) == clip);
        if (ak_bundle_skeleton(bundle) != NULL) {
            sample(clip, ak_bundle_skeleton(bundle));
        }
        for (uint32_t channel = 0; channel < ak_clip_channel_count(clip); channel++) {
            const ak_keys *keys = &ak_clip_channel(clip, channel)->keys;
            for (uint32_t key = 0; key < keys->easing_count; key++) {
                char name[AK_EASING_NAME_SIZE];
                ak_easing named;
                CHECK(ak_easing_name(keys->easings[key], name, NULL) == AK_OK);
                CHECK(ak_easing_parse(name, &named, NULL) == AK_OK);
                CHECK(named.curve == keys->easings[key].curve);
            }
        }
    }
}

static void use_graphs(const ak_bundle *bundle) {
    for (uint32_t i = 0; i < ak_bundle_graph_count(bundle); i++) {
        const ak_graph *graph = ak_bundle_graph(bundle, i);
        CHECK(ak_bundle_find_graph(bundle, ak_bundle_graph_name(bundle, i), NULL) == graph);
        CHECK(ak_graph_definition(graph)->initial < ak_graph_definition(graph)->state_count);
    }
}

static void play_bank(ak_world *world, ak_kit_id kit, const ak_bundle *bundle) {
    ak_model_def def;
    ak_model_def_init(&def, sizeof def);
    def.name = "Hero";
    def.skeleton = ak_bundle_skeleton(bundle);
    ak_node_id model;
    ak_rig_id rig;
    CHECK(ak_world_spawn(world, &def, &model) == AK_OK);
    CHECK(ak_kit_attach_rig(world, kit, model, &rig) == AK_OK);
    for (uint32_t i = 0; i < ak_bundle_animation_count(bundle); i++) {
        const char *name = ak_bundle_animation(bundle, i)->name;
        CHECK(ak_kit_find(world, kit, name) != NULL);
        (void)ak_rig_play(world, rig, name, NULL, NULL); // its layer or its joint may be missing
    }
    (void)ak_world_step(world, AK_SECOND / 1000); // which is refused if it has too many events
    if (def.skeleton != NULL) {
        float *pose = malloc(16 * sizeof *pose * ak_skeleton_joint_count(def.skeleton));
        CHECK(pose != NULL && ak_model_pose(world, model, AK_ROW_MAJOR, pose) == AK_OK);
        free(pose);
    }
}

// Registers it with one allocation refused, which must change nothing, and then for good.
static void use_bank(const ak_bundle *bundle, uint8_t refusal) {
    memory counts = {0};
    ak_allocator allocator = counting_allocator(&counts);
    ak_world_def def;
    ak_world_def_init(&def, sizeof def);
    def.allocator = &allocator;
    ak_world *world;
    ak_kit_id kit;
    CHECK(ak_world_create(&def, &world, NULL) == AK_OK);
    CHECK(ak_kit_create(world, NULL, &kit) == AK_OK);
    uint64_t before = ak_world_hash(world);
    counts.refuse_from = counts.requests + 1 + refusal % 64;
    counts.refuse_count = 1;
    ak_status status = ak_kit_register_bundle(world, kit, bundle);
    CHECK(status == AK_OK || (status == AK_ERROR_MEMORY && ak_world_hash(world) == before));
    counts.refuse_count = 0;
    CHECK(ak_kit_register_bundle(world, kit, bundle) == AK_OK);
    CHECK(ak_kit_layers(world, kit, NULL, 0) == ak_bundle_layer_count(bundle));
    play_bank(world, kit, bundle);
    ak_world_destroy(world);
    CHECK(counts.live_bytes == 0);
}

static void use_sheet(const ak_sheet *sheet) {
    uint32_t count = sheet != NULL ? ak_sheet_definition(sheet)->frame_count : 0;
    for (uint32_t frame = 0; frame < count; frame += 1 + count / 64) {
        ak_quad quad;
        CHECK(ak_sheet_quad(sheet, frame, frame & 1, frame & 2, &quad, NULL) == AK_OK);
        for (int i = 0; i < 4; i++) {
            CHECK(quad.uv[i] > -1e-6 && quad.uv[i] < 1 + 1e-6);
            CHECK(isfinite(quad.corners[i][0]) && isfinite(quad.corners[i][1]));
        }
    }
}

static uint8_t *save(const ak_bundle *bundle, size_t *size) {
    *size = ak_bundle_save(bundle, NULL, 0, NULL);
    CHECK(*size >= HEADER_SIZE);
    uint8_t *file = malloc(*size);
    CHECK(file != NULL && ak_bundle_save(bundle, file, *size, NULL) == *size);
    return file;
}

static void check_round_trip(const ak_bundle *bundle) {
    size_t size;
    size_t second_size;
    uint8_t *file = save(bundle, &size);
    ak_bundle *again = ak_bundle_load(file, size, NULL, NULL);
    uint8_t *second = save(again, &second_size);
    CHECK(second_size == size && memcmp(file, second, size) == 0);
    ak_bundle_release(again);
    free(second);
    free(file);
}

static void check_file(const uint8_t *file, size_t size) {
    memory counts = {0};
    ak_allocator allocator = counting_allocator(&counts);
    ak_error error = {0};
    ak_bundle *bundle = ak_bundle_load(file, size, &allocator, &error);
    if (bundle != NULL) {
        use_clips(bundle);
        use_graphs(bundle);
        use_bank(bundle, file[CHECKSUM_AT + 1]);
        use_sheet(ak_bundle_sheet(bundle));
        check_round_trip(bundle);
        ak_bundle_release(bundle);
    } else {
        CHECK(error.status == AK_ERROR_FORMAT || error.status == AK_ERROR_LIMIT);
        CHECK(strncmp(error.message, "byte ", 5) == 0);
    }
    CHECK(counts.live_bytes == 0);

    if (counts.requests > 0) {
        counts =
            (memory){.refuse_from = 1 + file[CHECKSUM_AT] % counts.requests, .refuse_count = 1};
        CHECK(ak_bundle_load(file, size, &allocator, &error) == NULL);
        CHECK(error.status == AK_ERROR_MEMORY && counts.live_bytes == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    size_t misalignment = 1 + size % 8;
    uint8_t *block = malloc(misalignment + size);
    CHECK(block != NULL);
    uint8_t *file = memcpy(block + misalignment, bytes, size);
    if (size >= HEADER_SIZE) {
        repair(file, size);
    }
    check_file(file, size);
    free(block);
    return 0;
}
