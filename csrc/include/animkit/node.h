// The instance tree. A node is inside the game when it is under the Workspace or the storage.
#pragma once

#include "animkit/world.h"

AK_BEGIN_DECLS

typedef enum ak_class {
    AK_CLASS_NONE = 0,
    AK_CLASS_WORKSPACE = 1,
    AK_CLASS_FOLDER = 2,
    AK_CLASS_MODEL = 3,
    AK_CLASS_PART = 4,
    AK_CLASS_HUMANOID = 5,
    AK_CLASS_ANIMATION_CONTROLLER = 6,
    AK_CLASS_ANIMATOR = 7,
    AK_CLASS_ANIMATION = 8,
    AK_CLASS_IK_CONTROL = 9,
    AK_CLASS_MODIFIER = 10, // made only by ak_rig_modify
} ak_class;

// "Model", "AnimationController" and so on; NULL for AK_CLASS_NONE and past the last class.
AK_API const char *ak_class_name(ak_class node_class);

AK_API ak_node_id ak_world_workspace(const ak_world *world);
AK_API ak_node_id ak_world_storage(const ak_world *world);

// A NULL name is the class's name, and a null parent leaves the node outside the game. `node` may
// be NULL.
AK_API ak_status ak_node_create(ak_world *world, ak_class node_class, const char *name,
                                ak_node_id parent, ak_node_id *node);

typedef struct ak_model_def {
    size_t size;
    const char *name;
    const ak_skeleton *skeleton; // retained; a model without one plays tracks but has no pose
    ak_class controller;         // a Humanoid (the default), an AnimationController or none
    bool animator;               // under the controller; true by default
    bool in_workspace;           // or else without a parent; true by default
    bool player;                 // its rig is released when it leaves the game
    const ak_sheet *sheet;       // retained; makes it a sprite
    uint64_t user_data;          // the Model's; see ak_node_set_user_data
} ak_model_def;

AK_API void ak_model_def_init(ak_model_def *def, size_t size);

// Makes a Model with its controller and Animator. `model` may be NULL.
AK_API ak_status ak_world_spawn(ak_world *world, const ak_model_def *def, ak_node_id *model);

// Copies a node and its descendants, with their properties and without tracks or rigs. The copy has
// no parent and is no player's character. A property that held a copied node holds its copy.
AK_API ak_status ak_node_clone(ak_world *world, ak_node_id node, ak_node_id *clone);

// Destroys its descendants, rigs and tracks too. Destroying twice is no error.
AK_API ak_status ak_node_destroy(ak_world *world, ak_node_id node);

AK_API bool ak_node_is_alive(const ak_world *world, ak_node_id node);

typedef struct ak_node_info {
    size_t size;
    const char *name;
    const ak_skeleton *skeleton; // of a model
    ak_node_id parent;
    ak_class node_class;
    bool in_workspace;
    bool player;
    const ak_sheet *sheet;
} ak_node_info;

AK_API ak_status ak_node_read(ak_world *world, ak_node_id node, ak_node_info *info, size_t size);

AK_API uint32_t ak_node_children(const ak_world *world, ak_node_id node, ak_node_id *children,
                                 uint32_t capacity);

// The first child with that name, or else the first such descendant, or null.
AK_API ak_node_id ak_node_find(const ak_world *world, ak_node_id node, const char *name,
                               bool recursive);

AK_API ak_status ak_node_set_name(ak_world *world, ak_node_id node, const char *name);

// A null parent takes it out of the game. The Workspace and the storage cannot be moved, cloned or
// destroyed.
AK_API ak_status ak_node_set_parent(ak_world *world, ak_node_id node, ak_node_id parent);

// An integer of the host's own, such as an entity's id or a pointer. It is 0 at first, in a clone,
// and for a stale id. Snapshots keep it, the state hash leaves it out, and events carry it.
AK_API ak_status ak_node_set_user_data(ak_world *world, ak_node_id node, uint64_t user_data);
AK_API uint64_t ak_node_user_data(const ak_world *world, ak_node_id node);

// Properties --------------------------------------------------------------------------------------

typedef enum ak_value_type {
    AK_VALUE_NONE = 0,
    AK_VALUE_BOOL = 1,
    AK_VALUE_NUMBER = 2,
    AK_VALUE_VECTOR = 3,
    AK_VALUE_TEXT = 4,
    AK_VALUE_NODE = 5,
    AK_VALUE_JOINT = 6, // `node` is the model, and `text` a joint's or attachment's name
} ak_value_type;

#define AK_MAX_VECTOR 8

// A property of a node or a parameter of a track. Only the fields of its type are read.
typedef struct ak_value {
    ak_value_type type;
    uint32_t count; // of `vector`
    double number;  // a bool is 0 or 1
    const double *vector;
    const char *text;
    ak_node_id node; // reads as AK_VALUE_NONE once that node is destroyed
} ak_value;

// Every node has a "position", a "rotation" (XYZW) and a "scale", in world space whatever its
// parent's are. Some classes have more, whose types are fixed. Setting any other name adds a
// property, and setting it to AK_VALUE_NONE removes it. "position.y" or "tint.a" is one number of a
// vector. Reading gives the animated value (properties.h); a vector lasts until the next read.
//
// A Part or Model whose "held_by" is an AK_VALUE_JOINT has that joint's position and rotation,
// after IK, and the signs of its scale. Any other value lets go, and leaves it where it is.
AK_API ak_status ak_node_set(ak_world *world, ak_node_id node, const char *property,
                             const ak_value *value);
AK_API ak_status ak_node_get(ak_world *world, ak_node_id node, const char *property,
                             ak_value *value);

AK_END_DECLS
