/* The requester's half of ARRF. It reads a map, writes follow-ups and puts the response together.
 *
 * Nothing here trusts the responder. A function that returns a sentence has found a breach of the
 * protocol or of a limit. The caller must then free the state and use TCP. One reassembly holds at
 * most 65,535 bytes, and a few for each RRFRAG. */
#pragma once

#include "lab/wire.h"

typedef struct pqz_reassembly_limits {
    size_t udp_bytes;    /* of the map and of each reply; at least PQZ_UDP_MIN */
    size_t record_bytes; /* the largest record that the enabled algorithms can make */
} pqz_reassembly_limits;

/* Zeroed, it can be started or freed. */
typedef struct pqz_reassembly {
    pqz_reassembly_limits limits;
    uint16_t id;
    pqz_buf message; /* the response, whole once `missing` is 0 */
    size_t missing;  /* bytes */
    pqz_buf records; /* those that came as RRFRAGs, in message order */
    size_t next;     /* the first of them with bytes not yet asked for */
    pqz_buf awaited; /* ranges asked for and not yet received */
} pqz_reassembly;

/* Whether a truncated response holds an RRFRAG. If not, the requester must use TCP. */
bool pqz_is_map(pqz_bytes response);

/* Checks the map, and makes room for the whole response. */
const char *pqz_reassembly_start(pqz_reassembly *r, pqz_bytes map, pqz_reassembly_limits limits);
/* Appends a follow-up whose reply will fill a datagram. Returns false if nothing is left to ask
 * for. */
bool pqz_reassembly_request(pqz_reassembly *r, pqz_buf *out);
/* Adds a reply's fragments. It ignores a reply with another ID, and fragments that are not awaited.
 */
const char *pqz_reassembly_add(pqz_reassembly *r, pqz_bytes reply);
void pqz_reassembly_free(pqz_reassembly *r);
