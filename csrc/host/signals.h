// Connections of listeners inside the library to the signals of nodes.
#pragma once

#include "host/host.h"

typedef enum aki_signal {
    AKI_SIGNAL_DESTROYING,
    AKI_SIGNAL_ANCESTRY_CHANGED,
    AKI_SIGNAL_LEFT_GAME,
    AKI_SIGNAL_DESCENDANT_ADDED,
} aki_signal;

AKI_STATE_BEGIN
typedef struct aki_connection {
    aki_link on_node;
    aki_link fired; // set while it waits to be handed out
    uint32_t node;
    aki_signal signal;
    uint32_t listener; // the host does not interpret it
} aki_connection;
AKI_STATE_END

static inline aki_chain aki_node_connections(const aki_host *host) {
    return AKI_CHAIN(&host->connections, aki_connection, on_node);
}

static inline aki_connection *aki_connection_at(const aki_host *host, uint32_t slot) {
    return (aki_connection *)host->connections.records.items + slot;
}

// Needs reserved room. Connecting twice, or disconnecting what is not connected, does nothing.
// A listener must disconnect by the time that it has heard AKI_SIGNAL_DESTROYING.
void aki_connect(aki_host *host, uint32_t node, aki_signal signal, uint32_t listener);
void aki_disconnect(aki_host *host, uint32_t node, aki_signal signal, uint32_t listener);

// Leaves a notice for each connection to that signal.
void aki_fire(aki_host *host, uint32_t node, aki_signal signal);

// Takes the oldest notice, if there is one.
bool aki_take_fired(aki_host *host, aki_connection *connection);
