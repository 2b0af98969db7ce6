// Skeletons, clips, and the bindings that join one to the other.
//
// All three are immutable and reference-counted, so worlds and threads may share them. A create
// function copies what it is given and returns one reference, or NULL with `error` written.
// Pointers from a getter live as long as the asset; given NULL, a getter returns zero or NULL.
// Rotations are quaternions in XYZW order.
#pragma once

#include "animkit/base.h"
#include "animkit/easing.h"

AK_BEGIN_DECLS

#define AK_MAX_JOINTS 65536
#define AK_MAX_CHANNELS 262144
#define AK_MAX_KEY_WIDTH 65536
#define AK_MAX_CLIP_VALUES 268435456 // numbers in all the keys of one clip

// The largest magnitude of a number in a key or a rest pose.
#define AK_MAX_MAGNITUDE 1000000000000000LL

typedef struct ak_skeleton ak_skeleton;
typedef struct ak_clip ak_clip;
typedef struct ak_binding ak_binding;

// A joint's place relative to its parent: scaled, then rotated, then translated.
typedef struct ak_transform {
    float translation[3];
    float rotation[4];
    float scale[3];
} ak_transform;

// How a mesh is bound: the joints that its vertices refer to, in the order of its palette.
typedef struct ak_skin {
    size_t size;
    const char *name; // "" by default
    uint32_t joint_count;
    const char *const *joints;
    const float *inverse_binds; // 16 a joint, column-major: from the mesh's space to the joint's
} ak_skin;

// A joint's morph "weights" where no track sets them.
typedef struct ak_morph {
    size_t size;
    const char *joint;
    uint32_t count;
    const double *weights;
} ak_morph;

// What any other property reads as where no track sets it, such as a lamp's "intensity".
typedef struct ak_rest_property {
    size_t size;
    const char *joint; // or "" for the model, where a base value that is set takes its place
    const char *name;
    const double *numbers;
    uint32_t count; // one number, or more for a vector
    bool is_bool;   // then it has one number, 0 or 1
} ak_rest_property;

// A named offset on a joint, also known as a socket. It has no row in a pose.
typedef struct ak_attachment {
    size_t size;
    const char *name; // that no joint or other attachment has
    const char *joint;
    float position[3]; // in the joint's space, or its part's where there are offsets
    float rotation[4]; // likewise; none by default
} ak_attachment;

AK_API void ak_skin_init(ak_skin *skin, size_t size);
AK_API void ak_morph_init(ak_morph *morph, size_t size);
AK_API void ak_rest_property_init(ak_rest_property *property, size_t size);
AK_API void ak_attachment_init(ak_attachment *attachment, size_t size);

typedef struct ak_skeleton_def {
    size_t size;
    const ak_allocator *allocator;
    uint32_t joint_count;
    const char *const *names;  // all different; their order is that of every pose array
    const int32_t *parents;    // -1 for a root; a parent may come after its child
    const float *translations; // three a joint, or NULL for zeros
    const float *rotations;    // four a joint, or NULL for identities
    const float *scales;       // three a joint, or NULL for ones

    // For rigs of rigid parts, where a part does not sit on the pivot that it turns about: each
    // joint's translation and rotation from its pivot, seven floats a joint, or NULL. Model-space
    // matrices and IK effectors are the parts'; children, local poses and blending use the pivots.
    const float *offsets;

    // At most AK_MAX_JOINTS of each. Skeletons that differ only in these pose the same models.
    const ak_skin *skins;
    const ak_morph *morphs; // at most one a joint
    const ak_attachment *attachments;
    uint32_t skin_count;
    uint32_t morph_count;
    uint32_t attachment_count;

    // Each joint's humanoid role, such as "hips", or "" for none; or NULL. Poses do not use them.
    const char *const *roles;

    const ak_rest_property *properties; // at most AK_MAX_JOINTS
    uint32_t property_count;
} ak_skeleton_def;

AK_API void ak_skeleton_def_init(ak_skeleton_def *def, size_t size);
AK_API ak_skeleton *ak_skeleton_create(const ak_skeleton_def *def, ak_error *error);
AK_API ak_skeleton *ak_skeleton_retain(const ak_skeleton *skeleton);
AK_API void ak_skeleton_release(const ak_skeleton *skeleton);

AK_API uint32_t ak_skeleton_joint_count(const ak_skeleton *skeleton);
AK_API const char *const *ak_skeleton_names(const ak_skeleton *skeleton);
AK_API const int32_t *ak_skeleton_parents(const ak_skeleton *skeleton);
AK_API const ak_transform *ak_skeleton_rest_pose(const ak_skeleton *skeleton);
AK_API const float *ak_skeleton_offsets(const ak_skeleton *skeleton);     // or NULL
AK_API const char *const *ak_skeleton_roles(const ak_skeleton *skeleton); // or NULL

// Past the end of a list, these give NULL.
AK_API uint32_t ak_skeleton_skin_count(const ak_skeleton *skeleton);
AK_API const ak_skin *ak_skeleton_skin(const ak_skeleton *skeleton, uint32_t index);
AK_API uint32_t ak_skeleton_morph_count(const ak_skeleton *skeleton);
AK_API const ak_morph *ak_skeleton_morph(const ak_skeleton *skeleton, uint32_t index);
AK_API uint32_t ak_skeleton_property_count(const ak_skeleton *skeleton);
// They are sorted by joint, then by name.
AK_API const ak_rest_property *ak_skeleton_property(const ak_skeleton *skeleton, uint32_t index);
AK_API uint32_t ak_skeleton_attachment_count(const ak_skeleton *skeleton);
AK_API const ak_attachment *ak_skeleton_attachment(const ak_skeleton *skeleton, uint32_t index);

// A joint's index, or -1 with any near name in `error`.
AK_API int32_t ak_skeleton_find(const ak_skeleton *skeleton, const char *name, ak_error *error);

// Higher priorities take a joint first.
typedef enum ak_priority {
    AK_PRIORITY_CORE = -1,
    AK_PRIORITY_IDLE = 0,
    AK_PRIORITY_MOVEMENT = 1,
    AK_PRIORITY_ACTION = 2,
    AK_PRIORITY_ACTION2 = 3,
    AK_PRIORITY_ACTION3 = 4,
    AK_PRIORITY_ACTION4 = 5,
} ak_priority;

// Converts times that may have come from a file. A value that is the 32-bit rounding of a frame at
// a common rate, or of a millisecond, becomes exactly that; any other becomes the nearest time.
AK_API ak_status ak_snap_times(const double *seconds, size_t count, ak_time *out, ak_error *error);

// Values over time. The first and last hold outside their times.
typedef struct ak_keys {
    uint32_t count;
    uint32_t width;       // numbers in a value
    const ak_time *times; // never decreasing; two keys at one time make a jump
    const float *values;
    // How each key leads to the next: none for linear, one for all, or one a key.
    uint32_t easing_count;
    const ak_easing *easings;
    // Rates per second, shaped like `values`. AK_CURVE_TANGENTS needs both.
    const float *in_tangents;
    const float *out_tangents;
} ak_keys;

// The checks that ak_clip_create makes on each channel's keys.
AK_API ak_status ak_keys_check(const ak_keys *keys, ak_error *error);

typedef enum ak_channel_kind {
    AK_KIND_NUMBERS = 0,  // one or several. "rotation", "frame" and "clip_frame" need no other kind
    AK_KIND_ROTATION = 1, // a quaternion, or XYZ Euler angles in degrees, which may spin full turns
    AK_KIND_COLOR = 2,    // RGBA, which mixes as numbers do
    AK_KIND_BOOL = 3,     // 0 or 1; it flips half way between keys
    AK_KIND_INDEX = 4,    // a whole number. Neither this nor a bool blends between tracks
} ak_channel_kind;

// "translation", "rotation" and "scale" move a joint. Any other channel animates a property of the
// model, of a joint or of a node below the model; see properties.h.
typedef struct ak_channel {
    size_t size;
    const char *target; // the name of a joint or node, or "" for the model
    const char *property;
    ak_keys keys;
    ak_channel_kind kind;
} ak_channel;

AK_API void ak_channel_init(ak_channel *channel, size_t size);

typedef struct ak_clip_def {
    size_t size;
    const ak_allocator *allocator;
    const char *name;
    const ak_channel *channels;
    const ak_marker *markers;
    uint32_t channel_count;
    uint32_t marker_count;
    ak_priority priority; // AK_PRIORITY_ACTION by default
    bool looped;
    bool nlerp;      // rotations follow the chord between keys instead of the arc
    bool has_length; // without one, the clip ends at its last key or marker
    bool from_rest;  // a joint's keys act after its rest pose, instead of replacing it
    ak_time length;
    bool ping_pong; // it loops back and forth
    // Times that the author named. They raise AK_EVENT_TRACK_KEYFRAME and, unlike markers, add
    // nothing to the length.
    const ak_marker *keyframe_names;
    uint32_t keyframe_name_count;
    // A clip from compress.h whose compressed joints the new one shares, besides `channels`.
    const ak_clip *compressed_joints;
} ak_clip_def;

AK_API void ak_clip_def_init(ak_clip_def *def, size_t size);
AK_API ak_clip *ak_clip_create(const ak_clip_def *def, ak_error *error);
AK_API ak_clip *ak_clip_retain(const ak_clip *clip);
AK_API void ak_clip_release(const ak_clip *clip);

AK_API const char *ak_clip_name(const ak_clip *clip);
AK_API ak_time ak_clip_length(const ak_clip *clip);
AK_API ak_time ak_clip_pose_length(const ak_clip *clip); // the time of the last key
AK_API bool ak_clip_looped(const ak_clip *clip);
AK_API bool ak_clip_ping_pong(const ak_clip *clip);
AK_API bool ak_clip_nlerp(const ak_clip *clip);
AK_API bool ak_clip_from_rest(const ak_clip *clip);
AK_API ak_priority ak_clip_priority(const ak_clip *clip);
AK_API uint32_t ak_clip_marker_count(const ak_clip *clip);
AK_API const ak_marker *ak_clip_markers(const ak_clip *clip); // in time order
AK_API uint32_t ak_clip_keyframe_name_count(const ak_clip *clip);
AK_API const ak_marker *ak_clip_keyframe_names(const ak_clip *clip); // in time order
AK_API uint32_t ak_clip_channel_count(const ak_clip *clip);
AK_API const ak_channel *ak_clip_channel(const ak_clip *clip, uint32_t index); // or NULL
AK_API size_t ak_clip_bytes(const ak_clip *clip);

// The joint that a channel's target names, or -1. Names that differ only in a namespace, as
// "mixamorig:Hips" and "Hips" do, match if neither the clip nor the skeleton has a second such
// name.
AK_API int32_t ak_clip_match(const ak_clip *clip, uint32_t channel, const ak_skeleton *skeleton);

// Whether the skeleton has at least half of the joints that the clip moves. If not, see `error`.
AK_API bool ak_clip_fits(const ak_clip *clip, const ak_skeleton *skeleton, ak_error *error);

// Packs the channels of a clip that match a skeleton's joints for sampling, and retains both.
typedef struct ak_binding_def {
    size_t size;
    const ak_allocator *allocator;
    const ak_clip *clip;
    const ak_skeleton *skeleton;
} ak_binding_def;

AK_API void ak_binding_def_init(ak_binding_def *def, size_t size);
AK_API ak_binding *ak_binding_create(const ak_binding_def *def, ak_error *error);
AK_API ak_binding *ak_binding_retain(const ak_binding *binding);
AK_API void ak_binding_release(const ak_binding *binding);

AK_API const ak_clip *ak_binding_clip(const ak_binding *binding);
AK_API const ak_skeleton *ak_binding_skeleton(const ak_binding *binding);
AK_API size_t ak_binding_bytes(const ak_binding *binding); // its clip and skeleton aside

// How a layer acts on the pose below it, with a weight w: its own times that of its tracks.
typedef enum ak_layer_mode {
    AK_LAYER_OVERRIDE = 0, // blends toward its pose by w
    AK_LAYER_REPLACE = 1,  // by w / (W + w), where W is the weight below
    AK_LAYER_ADD = 2,      // applies w of its difference from a reference pose
    AK_LAYER_MULTIPLY = 3, // composes w of its rotations and scales with those below
} ak_layer_mode;

// The order of a matrix's 16 floats. The position is at 12, 13, 14 or at 3, 7, 11.
typedef enum ak_matrix_layout {
    AK_COLUMN_MAJOR = 0,
    AK_ROW_MAJOR = 1,
} ak_matrix_layout;

// The pose at each of `count` times, clamped to the clip: one transform, or one model-space
// matrix, for each time and joint. Each call borrows working memory from the binding's allocator.
AK_API ak_status ak_sample_local(const ak_binding *binding, const ak_time *times, size_t count,
                                 ak_transform *out, ak_error *error);
AK_API ak_status ak_sample_model(const ak_binding *binding, const ak_time *times, size_t count,
                                 ak_matrix_layout layout, float *out, ak_error *error);

// The instruction set that sampling would use now: "scalar", "sse2", "avx2", "avx512" or "neon".
// NULL, with `error` written, when the environment variable ANIMKIT_SIMD asks for one that is not
// available.
AK_API const char *ak_simd_name(ak_error *error);

// Bits, for a set of axes.
typedef enum ak_axis {
    AK_AXIS_X = 1,
    AK_AXIS_Y = 2,
    AK_AXIS_Z = 4,
} ak_axis;

AK_END_DECLS
