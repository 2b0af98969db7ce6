#include "driver.h"

enum {
    SHEET_FRAMES = 6
};

ak_sheet *make_fixed_sheet(driver *d, ak_error *error) {
    ak_sheet_def def;
    ak_sheet_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.texture = "hero.png";
    def.width = SHEET_FRAMES / 2;
    def.height = 2;
    return ak_sheet_create(&def, error);
}

void add_property_channels(int clip, const ak_keys *like, ak_channel *channels) {
    static const float numbers[] = {0, 1, 0.5f, 1, 370, -2, 0, 0.25f, 9, 1, 0, 1};
    static const float switches[] = {1, 0, 1};
    static const struct {
        const char *target;
        const char *property;
        uint32_t width;
        ak_channel_kind kind;
    } table[][PROPERTY_CHANNELS] = {
        {{"", "position.x", 1, AK_KIND_NUMBERS},
         {"", "custom", 1, AK_KIND_BOOL},
         {"Head", "weights", 2, AK_KIND_NUMBERS},
         {"Run", "rotation", 3, AK_KIND_ROTATION}},
        {{"", "tint", 4, AK_KIND_COLOR},
         {"", "custom", 4, AK_KIND_ROTATION},
         {"Head", "weights", 4, AK_KIND_NUMBERS},
         {"Walk", "translation", 3, AK_KIND_NUMBERS}},
        {{"", "rotation", 3, AK_KIND_ROTATION},
         {"", "custom.w", 1, AK_KIND_NUMBERS},
         {"", "frame", 1, AK_KIND_INDEX},
         {"Walk", "size", 2, AK_KIND_NUMBERS}},
    };
    for (int i = 0; i < PROPERTY_CHANNELS; i++) {
        ak_channel_init(&channels[i], sizeof channels[i]);
        channels[i].target = PICK(table, clip)[i].target;
        channels[i].property = PICK(table, clip)[i].property;
        channels[i].kind = PICK(table, clip)[i].kind;
        channels[i].keys = *like;
        channels[i].keys.width = PICK(table, clip)[i].width;
        channels[i].keys.values = channels[i].kind == AK_KIND_BOOL ? switches : numbers;
    }
}

static uint32_t pick_count(uint8_t byte) {
    static const uint32_t odd[] = {0, UINT32_MAX, AK_MAX_SPRITE_FRAMES + 1, 65536};
    return is_odd(byte) ? PICK(odd, byte) : 1 + (uint32_t)byte % SHEET_FRAMES;
}

ak_sheet *make_sheet(driver *d, const uint8_t *args, ak_error *error) {
    const ak_sprite_frame frames[] = {
        {.width = 1, .height = 1},
        {.x = (float)pick_number(args[3]),
         .width = 1,
         .height = (float)pick_number(args[4]),
         .trim_y = (float)pick_number(args[5]),
         .source_width = (float)(args[5] & 4),
         .source_height = (float)(args[5] & 4),
         .rotated = args[4] & 1},
    };
    ak_sheet_def def;
    ak_sheet_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.texture = pick_name(args[0]);
    def.frames = args[0] & 1 ? frames : NULL;
    def.frame_count = args[0] & 1 ? args[0] % 3 : 0;
    def.width = pick_count(args[1]);
    def.height = pick_count(args[2]);
    def.filter = pick_enum(args[3], AK_FILTER_NEAREST, AK_FILTER_LINEAR);
    def.frame_size[0] = (float)pick_number(args[6]);
    def.pivot[1] = (float)pick_number(args[7]);
    def.tint[3] = (float)pick_number(args[8]);
    return ak_sheet_create(OR_NULL(&def, args[0] & args[1]), error);
}

ak_clip *make_sprite_clip(driver *d, const uint8_t *args, ak_error *error) {
    const uint32_t frames[] = {pick_count(args[1]) - 1, 0, 2, 1};
    const ak_time durations[] = {pick_time(args[2]), AK_SECOND / 10, AK_SECOND / 7, AK_SECOND};
    const ak_frame_event events[] = {{0, "Step", NULL},
                                     {pick_count(args[3]) / 2, pick_marker(args[4]), "frame"}};
    ak_sprite_clip_def def;
    ak_sprite_clip_def_init(&def, sizeof def);
    def.allocator = &d->allocator;
    def.name = pick_name(args[5]);
    def.frames = OR_NULL(frames, args[6]);
    def.frame_count = args[0] % (COUNT_OF(frames) + 1);
    def.durations = args[6] & 1 ? durations : NULL;
    def.events = OR_NULL(events, args[7]);
    def.event_count = args[7] % (COUNT_OF(events) + 1);
    def.fps = 12 * pick_number(args[2]);
    def.looped = args[6] & 2;
    def.ping_pong = args[6] & 4;
    return ak_sprite_clip_create(OR_NULL(&def, args[0]), error);
}
