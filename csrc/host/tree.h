// The instance tree.
#pragma once

#include "host/host.h"

// The two roots that make up the game.
enum {
    AKI_WORKSPACE = 1,
    AKI_STORAGE = 2,
};

AKI_STATE_BEGIN
typedef struct aki_node_transform {
    double position[3];
    double rotation[4];
    double scale[3];
} aki_node_transform;

typedef struct aki_node {
    aki_link siblings;
    uint32_t parent;
    aki_list children;
    aki_list properties;
    aki_list connections;
    uint32_t name;            // 0 when it is the class's name
    uint32_t payload;         // belongs to play/: the node's record there, or an Animator's tracks
    aki_list tweens;          // likewise
    uint32_t next_rearranged; // of a Model that waits in that list; the last names itself
    uint32_t serial;
    uint16_t node_class;
    bool is_player;
    bool is_dying; // destroyed as far as users can tell, but its listeners have yet to hear
    aki_node_transform transform;
} aki_node;

// Refers to a node that may be destroyed first. Unlike an id, it can be hashed.
typedef struct aki_weak_node {
    uint32_t slot;
    uint32_t serial;
} aki_weak_node;
AKI_STATE_END

static inline aki_node *aki_node_at(const aki_host *host, uint32_t node) {
    return (aki_node *)host->nodes.records.items + node;
}

static inline ak_class aki_node_class(const aki_host *host, uint32_t node) {
    return aki_node_at(host, node)->node_class;
}

static inline aki_chain aki_siblings(const aki_host *host) {
    return AKI_CHAIN(&host->nodes, aki_node, siblings);
}

static inline ak_node_id aki_node_id(const aki_host *host, uint32_t node) {
    return (ak_node_id){aki_pool_id(&host->nodes, node)};
}

// The slot of a node that is neither destroyed nor dying, or 0.
static inline uint32_t aki_node_find(const aki_host *host, ak_node_id id) {
    uint32_t node = aki_pool_find(&host->nodes, id.bits);
    return node != 0 && !aki_node_at(host, node)->is_dying ? node : 0;
}

static inline aki_weak_node aki_weak_ref(const aki_host *host, uint32_t node) {
    return (aki_weak_node){node, node != 0 ? aki_node_at(host, node)->serial : 0};
}

static inline bool aki_same_node(aki_weak_node a, aki_weak_node b) {
    return a.slot == b.slot && a.serial == b.serial;
}

static inline uint32_t aki_weak_slot(const aki_host *host, aki_weak_node weak) {
    uint32_t node = aki_node_find(host, aki_node_id(host, weak.slot));
    return node != 0 && aki_node_at(host, node)->serial == weak.serial ? node : 0;
}

// Whatever moves a Part that is outside any Model, or may from now on, says so.
static inline void aki_touch_node(aki_host *host, uint32_t node) {
    host->touched[node / 64 % AKI_TOUCH_WORDS] |= (uint64_t)1 << node % 64;
}

void aki_forget_touches(aki_host *host);

static inline bool aki_node_is_touched(const aki_host *host, uint32_t node) {
    return (host->touched[node / 64 % AKI_TOUCH_WORDS] >> node % 64 & 1U) != 0;
}

const char *aki_node_name(const aki_host *host, uint32_t node);
uint32_t aki_node_root(const aki_host *host, uint32_t node);
bool aki_node_is_within(const aki_host *host, uint32_t node, uint32_t ancestor);
uint32_t aki_first_child_of_class(const aki_host *host, uint32_t node, ak_class node_class);
uint32_t aki_first_descendant_named(const aki_host *host, uint32_t root, const char *name);
uint32_t aki_tree_size(const aki_host *host, uint32_t root);

// The node after `node` in a parents-first walk of the tree under `root`, or 0.
uint32_t aki_tree_next(const aki_host *host, uint32_t root, uint32_t node);

#define AKI_EACH_IN_TREE(node, host, root)                                                         \
    for (uint32_t node = (root); (node) != 0; (node) = aki_tree_next(host, root, node))

// Needs reserved room. `name` is a shelved text or 0.
uint32_t aki_node_add(aki_host *host, ak_class node_class, uint32_t name, uint32_t parent);

ak_status aki_node_move(aki_host *host, uint32_t node, uint32_t parent);

// A Model under which a controller, Animator, IKControl or Modifier has come or gone; or 0.
uint32_t aki_take_rearranged(aki_host *host);

// Destroying takes two steps. The first takes the nodes out of the tree, emits their events, which
// should have been reserved, and leaves notices. The second frees them once all have heard.
#define AKI_EVENTS_PER_DESTROYED_NODE ((size_t)2)
void aki_tree_mark_dying(aki_host *host, uint32_t root);
void aki_tree_free(aki_host *host, uint32_t root);
