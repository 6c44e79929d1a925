/* An authoritative server on UDP and TCP. Every thread of the pool serves both. */
#pragma once

#include "lab/answer.h"

enum {
    PQZ_SERVER_CONNECTIONS = 256, /* at most; a new one closes the one that has idled longest */
    PQZ_SERVER_IDLE_SECONDS = 10, /* to send a whole query, or to take a whole response */
    PQZ_SERVER_TCP_QUERY_BYTES = 4096,
};

typedef struct pqz_listener {
    int udp, tcp;
    uint16_t port;
} pqz_listener;

/* `host` is an IPv4 or IPv6 address; port 0 picks a free one. After a failure nothing is open. */
pqz_status pqz_listener_open(const char *host, uint16_t port, pqz_listener *out);
void pqz_listener_close(pqz_listener *listener);

/* Serves until `stop_fd` can be read or is hung up; with -1, until the process ends. */
pqz_status pqz_serve(const pqz_listener *listener, const pqz_service *service, int stop_fd);
