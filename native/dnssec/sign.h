/* Signing a whole zone, or a sample of it, block by block on every thread. */
#pragma once

#include "dnssec/rrsig.h"

/* Called from every thread, once for each signed RRset. `rrsigs` lasts only for the call. */
typedef void (*pqz_rrsigs_fn)(void *user, uint32_t id, pqz_bytes rrsigs);
/* Signs every RRset with any scheme, MTL included, and hands the signatures over. */
pqz_status pqz_sign_each(const pqz_chain *chain, const pqz_keys *keys, pqz_validity validity,
                         pqz_rrsigs_fn receive, void *user);
