#include "host/signals.h"

#include "host/tree.h"

static aki_chain fired_chain(const aki_host *host) {
    return AKI_CHAIN(&host->connections, aki_connection, fired);
}

static uint32_t find_connection(const aki_host *host, uint32_t node, aki_signal signal,
                                uint32_t listener) {
    AKI_EACH_IN_LIST (slot, aki_node_connections(host), aki_node_at(host, node)->connections) {
        const aki_connection *connection = aki_connection_at(host, slot);
        if (connection->signal == signal && connection->listener == listener) {
            return slot;
        }
    }
    return 0;
}

void aki_connect(aki_host *host, uint32_t node, aki_signal signal, uint32_t listener) {
    if (find_connection(host, node, signal, listener) != 0) {
        return;
    }
    uint32_t slot = aki_pool_add(&host->connections);
    *aki_connection_at(host, slot) =
        (aki_connection){.node = node, .signal = signal, .listener = listener};
    aki_list_append(aki_node_connections(host), &aki_node_at(host, node)->connections, slot);
}

void aki_disconnect(aki_host *host, uint32_t node, aki_signal signal, uint32_t listener) {
    uint32_t slot = find_connection(host, node, signal, listener);
    if (slot == 0) {
        return;
    }
    if (aki_connection_at(host, slot)->fired.previous != 0) {
        aki_list_remove(fired_chain(host), &host->fired_connections, slot);
    }
    aki_list_remove(aki_node_connections(host), &aki_node_at(host, node)->connections, slot);
    aki_pool_remove(&host->connections, slot);
}

void aki_fire(aki_host *host, uint32_t node, aki_signal signal) {
    AKI_EACH_IN_LIST (slot, aki_node_connections(host), aki_node_at(host, node)->connections) {
        const aki_connection *connection = aki_connection_at(host, slot);
        if (connection->signal == signal && connection->fired.previous == 0) {
            aki_list_append(fired_chain(host), &host->fired_connections, slot);
        }
    }
}

bool aki_take_fired(aki_host *host, aki_connection *connection) {
    uint32_t slot = host->fired_connections;
    if (slot == 0) {
        return false;
    }
    aki_list_remove(fired_chain(host), &host->fired_connections, slot);
    *connection = *aki_connection_at(host, slot);
    return true;
}
