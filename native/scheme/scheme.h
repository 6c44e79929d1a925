/* Signature schemes behind one interface. Nothing here knows of DNS records, except that keys and
 * signatures have the encodings of their DNSKEY and RRSIG fields. */
#pragma once

#include "util/buf.h"
#include "util/status.h"

typedef struct pqz_scheme_ops pqz_scheme_ops;

typedef struct pqz_scheme {
    const pqz_scheme_ops *ops;
    uint8_t number; /* the DNSSEC algorithm number */
    char name[64];  /* the library's name, or the modulus size */
} pqz_scheme;

/* Reads NUMBER:KIND:NAME, as docs/engine.md describes. */
pqz_status pqz_scheme_parse(const char *text, pqz_scheme *out);
/* NULL if the scheme runs here, or else why not, as a sentence. */
const char *pqz_scheme_missing(const pqz_scheme *scheme);

/* One key's signatures over a known number of messages. */
typedef struct pqz_batch pqz_batch;
/* One public key and, under MTL, the ladders seen with it. */
typedef struct pqz_verifier pqz_verifier;

typedef struct pqz_batch_size {
    uint32_t messages;
    /* For a sample: the size of the series that it stands for, so that its paths are as long. */
    uint32_t stands_for;
} pqz_batch_size;

/* Tables are static. `thread` is below pqz_threads(), and calls on different threads may overlap.
 * Results are appended to their pqz_buf. */
struct pqz_scheme_ops {
    const char *kind;
    const char *(*missing)(const pqz_scheme *scheme);
    pqz_status (*keygen)(const pqz_scheme *scheme, pqz_buf *public_key, pqz_buf *secret_key);

    /* Borrows both arguments' memory. The caller releases *out, even after a failure. */
    pqz_status (*begin)(const pqz_scheme *scheme, pqz_bytes secret_key, pqz_batch **out);
    /* A Merkle scheme must see every message before it can sign one: reserve, add each id once,
     * build, finish. Only finish has a cost that does not grow with the number of messages.
     * These four are NULL in a scheme that signs one by one. */
    void (*reserve)(pqz_batch *batch, pqz_batch_size size);
    void (*add)(pqz_batch *batch, unsigned thread, uint32_t id, pqz_bytes message);
    void (*build)(pqz_batch *batch);
    pqz_status (*finish)(pqz_batch *batch, unsigned thread);
    /* A Merkle scheme reads only `id` and `full` (attach the ladder); the others only `message`. */
    pqz_status (*sign)(pqz_batch *batch, unsigned thread, uint32_t id, bool full, pqz_bytes message,
                       pqz_buf *signature);
    void (*release)(pqz_batch *batch);

    /* Borrows likewise. PQZ_EBOGUS: this is no key of the scheme. The caller closes *out. */
    pqz_status (*open)(const pqz_scheme *scheme, pqz_bytes public_key, pqz_verifier **out);
    /* PQZ_EBOGUS means checked and wrong; any other error means that it could not be checked. */
    pqz_status (*verify)(pqz_verifier *verifier, unsigned thread, pqz_bytes message,
                         pqz_bytes signature);
    void (*close)(pqz_verifier *verifier);
};

static inline bool pqz_scheme_is_merkle(const pqz_scheme *scheme) {
    return scheme->ops->add != NULL;
}

/* The height of the perfect tree that holds leaf `id`, when `leaves` are split into the fewest such
 * trees, largest first. */
static inline unsigned pqz_merkle_depth(uint32_t leaves, uint32_t id) {
    return 31u - (unsigned)__builtin_clz(leaves ^ id);
}
