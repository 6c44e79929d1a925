/* The size of a signed zone, but for its keys and signatures. docs/engine.md has the arithmetic. */
#pragma once

#include "dnssec/chain.h"

typedef struct pqz_size {
    uint64_t text_bytes, wire_bytes;
} pqz_size;

typedef struct pqz_tally {
    pqz_size base, rrsigs, dnskey;
} pqz_tally;

pqz_tally pqz_tally_zone(const pqz_chain *chain);
