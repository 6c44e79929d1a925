/* Turns the bytes of a query into those of its reply. It knows nothing of sockets. */
#pragma once

#include "lab/fragments.h"
#include "lab/signatures.h"

/* What all of a server's threads share. */
typedef struct pqz_service {
    pqz_signatures *signatures;
    pqz_fragments *fragments; /* NULL switches ARRF off */
    size_t udp_size;          /* no datagram is longer, whatever the query announces */
    bool cookies;             /* answer a cookie with one, which is never checked */
} pqz_service;

/* Each thread has its own. It must not be moved once it is open, since its writer points to it. */
typedef struct pqz_answerer {
    const pqz_service *service;
    unsigned thread;
    pqz_responder *responder;
    pqz_writer *writer;
    pqz_buf options;
    pqz_buf supplied; /* the RRSIGs of the query in hand, so that none is made twice */
    bool again;       /* whether the response is being written for the second time */
} pqz_answerer;

void pqz_answerer_open(pqz_answerer *answerer, const pqz_service *service, unsigned thread);
void pqz_answerer_close(pqz_answerer *answerer);

/* Appends the reply, or nothing if the query must be ignored. */
void pqz_answer(pqz_answerer *answerer, pqz_bytes query, bool tcp, pqz_buf *reply);
