/* A plain DNS client, on bare loopback. */
#pragma once

#include "lab/wire.h"

/* How long a requester waits for a response; slow signing can take seconds. */
enum { PQZ_PATIENCE_SECONDS = 120 };

/* Opens a blocking socket of that type, connected to 127.0.0.1. After a failure *fd is -1. */
pqz_status pqz_connect(int type, uint16_t port, int *fd);
/* Sends one message. On TCP its length goes first. */
pqz_status pqz_send_message(int fd, bool tcp, pqz_bytes message);
/* Replaces the contents of `message` with the next one to arrive. */
pqz_status pqz_receive_message(int fd, bool tcp, pqz_buf *message);
/* Whether `response` has the ID and the question of `query`, which is our own. */
bool pqz_responds_to(pqz_bytes response, pqz_bytes query);

/* Asks over a new TCP connection. */
pqz_status pqz_ask_tcp(uint16_t port, pqz_bytes query, pqz_buf *response);
/* Asks over the socket `udp`, and again over TCP if the response was truncated. */
pqz_status pqz_ask(int udp, uint16_t port, pqz_bytes query, pqz_buf *response, bool *used_tcp);
