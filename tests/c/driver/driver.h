// Reads any bytes as a script of public calls, and checks the library's promises after each.
//
// Calls have a fixed size, so changing one byte changes one argument and leaves the rest alone.
#pragma once

#include <animkit/animkit.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(array, byte) ((array)[(byte) % COUNT_OF(array)])
#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

_Noreturn void fail(const char *file, int line, const char *condition);

typedef struct call {
    uint8_t action;
    uint8_t twist; // chooses a NULL world, a refused allocation, or what a callback does
    uint8_t args[10];
} call;

// memory.c: an allocator that counts, and refuses on request --------------------------------------

typedef struct memory {
    size_t live_blocks;
    size_t live_bytes;
    size_t requests;
    size_t refusals;
    size_t refuse_from; // requests are numbered from 1
    size_t refuse_count;
} memory;

ak_allocator counting_allocator(memory *counts);

// The state of a run ------------------------------------------------------------------------------

enum {
    JOINT_COUNT = 10,
    CLIP_COUNT = 4,
    PROPERTY_CHANNELS = 4,
    MAX_LISTED = 8,
    MAX_ENGINE_TRACKS = 64
};

typedef enum id_kind {
    NODE,
    MODEL,
    TRACK,
    KIT,
    RIG,
    HANDLE,
    TWEEN,
    ID_KINDS
} id_kind;

// The latest ids of one kind. Those that have gone stale stay.
typedef struct id_ring {
    uint64_t bits[16];
    size_t count;
} id_ring;

// The host's own tracks, behind the injected loader.
typedef struct engine {
    uint64_t loads;
    uint64_t destroys;
    bool playing[MAX_ENGINE_TRACKS];
} engine;

typedef struct driver {
    const call *next;
    const call *end;
    const call *current;
    int depth;     // of calls under way
    int callbacks; // that the current call has made
    bool calm;     // no twists and no forged ids, so that two runs can be compared
    bool meddled;  // a callback failed or made a call, which its caller cannot undo
    bool excused;  // a call went ahead without memory, and warned
    bool verbose;
    size_t warnings;
    int64_t open_windows;   // by the events read, or AK_UNSET once some were skipped or rolled back
    size_t script_requests; // for memory, up to the end of the script

    memory memory;
    ak_allocator allocator;
    ak_world *world;
    ak_skeleton *skeleton;
    ak_spline *path;
    ak_sheet *sheet;
    ak_clip *clips[CLIP_COUNT];
    ak_snapshot *snapshots[2];
    uint64_t snapshot_hashes[2];
    id_ring ids[ID_KINDS];
    engine engine;
} driver;

// run.c -------------------------------------------------------------------------------------------

// Runs a script in a new world, and returns its last hash. `d` is zero but for its settings.
uint64_t run_script(driver *d, const uint8_t *bytes, size_t size);
void run_next_call(driver *d);

// arguments.c: each turns a byte into an argument, which for the highest bytes is a bad one -------

bool is_odd(uint8_t byte);
double pick_number(uint8_t byte);
ak_time pick_time(uint8_t byte);
int pick_enum(uint8_t byte, int first, int last);
const char *pick_name(uint8_t byte);
const char *pick_asset(uint8_t byte);
const char *pick_marker(uint8_t byte);
const char *pick_joint(uint8_t byte);
const char *pick_layer(uint8_t byte);
const char *pick_property(uint8_t byte);
const char *pick_animated(uint8_t byte); // a property that clips or tweens move
uint64_t pick_id(const driver *d, id_kind kind, uint8_t byte);
void remember(driver *d, id_kind kind, uint64_t bits);

#define NODE_ID(byte) ((ak_node_id){pick_id(d, NODE, byte)})
#define MODEL_ID(byte) ((ak_node_id){pick_id(d, MODEL, byte)})
#define TRACK_ID(byte) ((ak_track_id){pick_id(d, TRACK, byte)})
#define KIT_ID(byte) ((ak_kit_id){pick_id(d, KIT, byte)})
#define RIG_ID(byte) ((ak_rig_id){pick_id(d, RIG, byte)})
#define HANDLE_ID(byte) ((ak_handle_id){pick_id(d, HANDLE, byte)})
#define TWEEN_ID(byte) ((ak_tween_id){pick_id(d, TWEEN, byte)})
#define OR_NULL(pointer, byte) (is_odd(byte) ? NULL : (pointer))

// Reads three bytes.
ak_value pick_value(const driver *d, const uint8_t *bytes);

// assets.c ----------------------------------------------------------------------------------------

extern const char *const joint_names[JOINT_COUNT];

ak_status make_assets(driver *d); // those that are still missing
void release_assets(driver *d);
ak_modifier *make_modifier(driver *d, const uint8_t *args, ak_error *error); // reads five bytes

// property_assets.c -------------------------------------------------------------------------------

// Fills PROPERTY_CHANNELS. The clips disagree about the shapes of some properties.
void add_property_channels(int clip, const ak_keys *like, ak_channel *channels);
ak_sheet *make_fixed_sheet(driver *d, ak_error *error);
ak_sheet *make_sheet(driver *d, const uint8_t *args, ak_error *error);      // reads nine bytes
ak_clip *make_sprite_clip(driver *d, const uint8_t *args, ak_error *error); // reads eight bytes

// callbacks.c -------------------------------------------------------------------------------------

ak_track_loader engine_loader(driver *d, bool complete);
bool query_ground(void *context, const double *origin, const double *direction, double length,
                  double *hit);
bool hook_pose(void *context, ak_hook_pose *pose);

// actions.c: each changes the world with one call at most -----------------------------------------

typedef struct action {
    const char *name;
    ak_status (*run)(driver *d, ak_world *world, const uint8_t *args);
    int share; // of the values of a byte
} action;

const action *pick_action(uint8_t byte);
uint8_t action_byte(const char *name);

// graphs.c: more actions and readers --------------------------------------------------------------

ak_status set_graph(driver *d, ak_world *world, const uint8_t *args);
ak_status drive_graph(driver *d, ak_world *world, const uint8_t *args);
ak_status read_graph(driver *d, ak_world *world, const uint8_t *args);
ak_status register_layer(driver *d, ak_world *world, const uint8_t *args);
ak_status weigh_layer(driver *d, ak_world *world, const uint8_t *args);
ak_status read_layer(driver *d, ak_world *world, const uint8_t *args);

// readers.c: these leave the hash alone -----------------------------------------------------------

void read_events(driver *d, ak_world *world, uint64_t mask);
ak_status read_poses(driver *d, ak_world *world, const uint8_t *args);
ak_status read_node(driver *d, ak_world *world, const uint8_t *args);
ak_status read_animated(driver *d, ak_world *world, const uint8_t *args);
ak_status read_sprite(driver *d, ak_world *world, const uint8_t *args);
ak_status read_track(driver *d, ak_world *world, const uint8_t *args);
ak_status read_kit(driver *d, ak_world *world, const uint8_t *args);
ak_status read_rig(driver *d, ak_world *world, const uint8_t *args);
ak_status read_handle(driver *d, ak_world *world, const uint8_t *args);

typedef struct poses {
    float matrices[MAX_LISTED * JOINT_COUNT * 16];
    ak_transform locals[MAX_LISTED * JOINT_COUNT];
} poses;

ak_status pose_models(driver *d, ak_world *world, ak_matrix_layout layout, bool lod, poses *out);
