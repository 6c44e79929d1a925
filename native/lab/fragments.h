/* The server's half of ARRF. It makes maps, and keeps the fragmented records for follow-ups. */
#pragma once

#include "lab/query.h"

enum {
    PQZ_FRAGMENTS_RECORDS = 8192,
    PQZ_FRAGMENTS_BYTES = 32 << 20,
    PQZ_FRAGMENTS_SECONDS = 90, /* a record is kept this long after the last map that named it */
};

/* The table of fragmented records. It is thread-safe. Times are seconds on any one clock. */
typedef struct pqz_fragments pqz_fragments;

__attribute__((returns_nonnull)) pqz_fragments *pqz_fragments_new(void);
void pqz_fragments_free(pqz_fragments *fragments);

/* The next two functions append to `out`, or return false and leave it as it was. */

/* The map, of exactly `limit` bytes, for a message that is longer. There is none if the RRFRAGs'
 * headers alone are too long, or while the table is full. */
bool pqz_fragments_map(pqz_fragments *fragments, const pqz_message *message, size_t limit,
                       double now, pqz_buf *out);
/* The reply to a follow-up. There is none if a range does not exist, or if the reply would be
 * longer than the map was. */
bool pqz_fragments_reply(pqz_fragments *fragments, const pqz_query *query, double now,
                         pqz_buf *out);
