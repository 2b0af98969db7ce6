// Rollback netcode: an input arrives late, so eight frames are undone and played again.
//
// Playing a frame again fires its markers again, at exactly the same times. So a hit's timestamp is
// enough to tell one that was already shown from one that the late input caused.
#include <animkit/animkit.h>

#include <stdio.h>
#include <stdlib.h>

#define FRAME (AK_SECOND / 60)

enum {
    PLAYERS = 2,
    FRAMES = 20,
    ROLLBACK = 8,
};

typedef struct player {
    const char *name;
    ak_rig_id rig;
    bool swings[FRAMES]; // the input, as far as it is known
    ak_time last_hit_shown;
} player;

typedef struct game {
    ak_world *world;
    player players[PLAYERS];
    ak_snapshot *history[ROLLBACK]; // the state before each of the latest frames
} game;

static void check(const game *self, ak_status status) {
    if (status != AK_OK) {
        fprintf(stderr, "%s\n", ak_world_error(self->world));
        exit(EXIT_FAILURE);
    }
}

static ak_kit_id make_kit(game *self) {
    ak_clip_def clip_def;
    ak_clip_def_init(&clip_def, sizeof clip_def);
    clip_def.has_length = true;
    clip_def.length = 30 * FRAME;
    clip_def.markers = &(ak_marker){.time = 5 * FRAME, .name = "Impact"};
    clip_def.marker_count = 1;
    ak_clip *clip = ak_clip_create(&clip_def, NULL);
    check(self, ak_world_set_asset(self->world, "swing", clip));
    ak_clip_release(clip);

    ak_anim_def swing;
    ak_anim_def_init(&swing, sizeof swing);
    swing.name = "Swing";
    swing.id = "swing";
    swing.markers = (const char *[]){"Impact"};
    swing.marker_count = 1;
    ak_kit_id kit;
    check(self, ak_kit_create(self->world, NULL, &kit));
    check(self, ak_kit_register(self->world, kit, &swing, 1));
    return kit;
}

static void start(game *self) {
    check(self, ak_world_create(NULL, &self->world, NULL));
    ak_kit_id kit = make_kit(self);
    for (player *who = self->players; who < self->players + PLAYERS; who++) {
        ak_model_def def;
        ak_model_def_init(&def, sizeof def);
        def.name = who->name;
        ak_node_id model;
        check(self, ak_world_spawn(self->world, &def, &model));
        check(self, ak_kit_attach_rig(self->world, kit, model, &who->rig));
        who->last_hit_shown = -1;
    }
}

static void show_hit(game *self, const ak_event *hit) {
    player *who = &self->players[hit->rig.bits == self->players[1].rig.bits];
    bool is_new = hit->time > who->last_hit_shown;
    printf("%s's hit at frame %d %s\n", who->name, (int)(hit->time / FRAME),
           is_new ? "lands" : "was already shown");
    who->last_hit_shown = is_new ? hit->time : who->last_hit_shown;
}

static void play_frame(game *self, int frame) {
    check(self, ak_world_snapshot(self->world, &self->history[frame % ROLLBACK]));
    for (const player *who = self->players; who < self->players + PLAYERS; who++) {
        if (who->swings[frame]) {
            check(self, ak_rig_play(self->world, who->rig, "Swing", NULL, NULL));
        }
    }
    check(self, ak_world_step(self->world, FRAME));
    for (const ak_event *hit; (hit = ak_world_next_event(self->world, 1U << AK_EVENT_MARKER));) {
        show_hit(self, hit);
    }
}

static uint64_t finish(game *self) {
    uint64_t hash = ak_world_hash(self->world);
    for (int i = 0; i < ROLLBACK; i++) {
        ak_snapshot_destroy(self->history[i]);
    }
    ak_world_destroy(self->world);
    return hash;
}

// Red swings at frame 4. Blue swings at frame 3, which this machine hears `delay` frames later.
static uint64_t play_match(int delay) {
    game match = {.players = {{.name = "Red", .swings[4] = true}, {.name = "Blue"}}};
    start(&match);
    for (int frame = 0; frame < FRAMES; frame++) {
        match.players[1].swings[3] = frame >= 3 + delay;
        if (frame == 3 + delay && delay > 0) {
            printf("rolling back %d frames\n", delay);
            check(&match, ak_world_restore(match.world, match.history[3 % ROLLBACK]));
            for (int again = 3; again < frame; again++) {
                play_frame(&match, again);
            }
        }
        play_frame(&match, frame);
    }
    return finish(&match);
}

int main(void) {
    puts("On time:");
    uint64_t on_time = play_match(0);
    puts("Late:");
    uint64_t late = play_match(ROLLBACK);
    puts(on_time == late ? "Both machines end in the same state." : "They have drifted apart.");
    return on_time == late ? EXIT_SUCCESS : EXIT_FAILURE;
}
