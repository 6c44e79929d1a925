/* What `lab run` measures: one response's delivery (delivery.c), and online signing (load.c). */
#pragma once

#include "lab/requester.h"
#include "lab/signatures.h"

enum { PQZ_METHODS = 3, PQZ_MAX_REPEATS = 100, PQZ_PROBLEM_BYTES = 256 };

typedef struct pqz_experiment {
    const pqz_chain *chain;
    const pqz_keys *keys;
    pqz_validator *validator; /* trusts those keys */
    pqz_question question;
    pqz_request request; /* its link's lose_datagram applies to ARRF only */
    unsigned repeats;
    double load_seconds;
    bool signature_cache;
} pqz_experiment;

typedef struct pqz_delivery {
    pqz_fetched median; /* the repeat with the median time */
    double min_seconds, max_seconds;
    double validate_seconds; /* of the quickest validation */
    size_t response_bytes;
    char problem[PQZ_PROBLEM_BYTES]; /* empty if every repeat was valid */
} pqz_delivery;

typedef struct pqz_deliveries {
    pqz_response_class class;
    size_t whole_bytes;
    bool truncated, trimmed; /* at the UDP limit */
    pqz_buf record_bytes;    /* of each record delivered, as a u16; the caller frees it */
    pqz_delivery by_method[PQZ_METHODS];
} pqz_deliveries;

/* Times each method of delivery. The response is signed ahead, so that signing is in none of the
 * times. Zero *out first. */
pqz_status pqz_measure_deliveries(const pqz_experiment *experiment, pqz_deliveries *out);

/* Times and sizes are means over the `queries` that were sent one at a time. */
typedef struct pqz_online {
    uint64_t queries, over_tcp;
    double signatures, sign_seconds, cpu_seconds, response_bytes;
    double median_seconds, p99_seconds; /* p99 is NAN under 100 queries */
    double queries_per_second;
    uint64_t peak_rss_bytes;
    bool validated;
} pqz_online;

/* Measures the latency and then the throughput of a server that signs as it is asked. */
pqz_status pqz_measure_online(const pqz_experiment *experiment, pqz_online *out);
