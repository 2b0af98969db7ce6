// An engine's own tracks behind a kit. It prints every call that the kit makes.
#include <animkit/animkit.h>

#include <stdio.h>
#include <string.h>

typedef struct engine {
    ak_world *world;
    int track_count;
    bool playing[8];
} engine;

static ak_status load(void *context, ak_rig_id rig, const ak_anim_def *def, ak_track_id *track) {
    engine *self = context;
    printf("load %s\n", def->name);
    if (strcmp(def->name, "Broken") == 0) {
        return AK_ERROR_NOT_FOUND;
    }
    if (strcmp(def->name, "Fatal") == 0) {
        printf("step inside the loader: status %d\n", ak_world_step(self->world, 1));
        ak_rig_destroy(self->world, rig);
        printf("rig alive inside the loader: %d\n", ak_rig_is_alive(self->world, rig));
    }
    track->bits = (uint64_t)++self->track_count;
    return AK_OK;
}

static ak_status play(void *context, ak_track_id track, ak_time fade, double weight, double speed) {
    ((engine *)context)->playing[track.bits] = true;
    printf("%d: play fade %g weight %g speed %g\n", (int)track.bits, ak_to_seconds(fade), weight,
           speed);
    return AK_OK;
}

static ak_status stop(void *context, ak_track_id track, ak_time fade) {
    ((engine *)context)->playing[track.bits] = false;
    printf("%d: stop %g\n", (int)track.bits, ak_to_seconds(fade));
    return AK_OK;
}

static bool is_playing(void *context, ak_track_id track) {
    return ((engine *)context)->playing[track.bits];
}

static ak_status destroy(void *context, ak_track_id track) {
    (void)context;
    printf("%d: destroy\n", (int)track.bits);
    return AK_OK;
}

static ak_status adjust_speed(void *context, ak_track_id track, double speed) {
    (void)context;
    printf("%d: speed %g\n", (int)track.bits, speed);
    return AK_OK;
}

static ak_status adjust_weight(void *context, ak_track_id track, double weight, ak_time fade) {
    (void)context;
    printf("%d: weight %g fade %g\n", (int)track.bits, weight, ak_to_seconds(fade));
    return AK_OK;
}

static ak_status set_loop(void *context, ak_track_id track, ak_loop loop) {
    (void)context;
    printf("%d: loop %d\n", (int)track.bits, loop);
    return AK_OK;
}

static ak_status connect_marker(void *context, ak_track_id track, const char *marker) {
    (void)context;
    printf("%d: connect %s\n", (int)track.bits, marker);
    return AK_OK;
}

static ak_kit_id make_kit(engine *self) {
    ak_track_loader loader;
    ak_track_loader_init(&loader, sizeof loader);
    loader.context = self;
    loader.load = load;
    loader.destroy = destroy;
    loader.play = play;
    loader.stop = stop;
    loader.adjust_speed = adjust_speed;
    loader.adjust_weight = adjust_weight;
    loader.is_playing = is_playing;
    loader.set_loop = set_loop;
    loader.connect_marker = connect_marker;
    ak_kit_def def;
    ak_kit_def_init(&def, sizeof def);
    def.loader = &loader;
    ak_kit_id kit;
    ak_kit_create(self->world, &def, &kit);

    const char *names[] = {"Walk", "Run", "Broken", "Fatal"};
    ak_anim_def bank[4];
    for (int i = 0; i < 4; i++) {
        ak_anim_def_init(&bank[i], sizeof bank[i]);
        bank[i].name = bank[i].id = names[i];
    }
    bank[0].group = bank[1].group = "Locomotion";
    bank[0].loop = AK_LOOP_REPEAT;
    bank[0].markers = (const char *[]){"Step"};
    bank[0].marker_count = 1;
    bank[1].fade_in = ak_from_seconds(0.3);
    bank[1].speed = 1.5;
    ak_kit_register(self->world, kit, bank, 4);
    return kit;
}

int main(void) {
    engine self = {0};
    ak_world_create(NULL, &self.world, NULL);
    ak_world *world = self.world;
    ak_node_id model; // with no Animator, outside the Workspace
    ak_node_create(world, AK_CLASS_MODEL, NULL, (ak_node_id){0}, &model);
    ak_rig_id rig;
    ak_kit_attach_rig(world, make_kit(&self), model, &rig);

    ak_rig_play(world, rig, "Walk", NULL, NULL);
    ak_rig_play(world, rig, "Walk", NULL, NULL);
    ak_rig_play(world, rig, "Run", NULL, NULL);

    ak_rig_report_marker(world, rig, "Walk", "Step", "left");
    ak_rig_report_marker(world, rig, "Walk", "Unlisted", NULL);
    for (const ak_event *event; (event = ak_world_next_event(world, AK_ALL_EVENTS)) != NULL;) {
        printf("%s %s %s %s\n", event->topic, event->animation, event->name, event->value);
    }

    ak_status status = ak_rig_play(world, rig, "Broken", NULL, NULL);
    printf("status %d: %s\n", status, ak_world_error(world));

    ak_rig_play(world, rig, "Fatal", NULL, NULL);
    printf("rig alive afterwards: %d\n", ak_rig_is_alive(world, rig));
    return ak_world_destroy(world);
}
