/* Fetching one response over the emulated link, by one method. */
#pragma once

#include "lab/net.h"
#include "lab/reassembly.h"

typedef enum pqz_method { PQZ_UDP_TCP, PQZ_ARRF_SEQUENTIAL, PQZ_ARRF_PARALLEL } pqz_method;
typedef enum pqz_transport { PQZ_BY_UDP, PQZ_BY_TCP, PQZ_BY_ARRF } pqz_transport;

typedef struct pqz_request {
    pqz_bytes query;
    pqz_net_params link;
    pqz_reassembly_limits limits;
} pqz_request;

typedef struct pqz_fetched {
    double seconds;
    pqz_traffic traffic;
    pqz_transport transport;
    const char *fallback; /* why ARRF was given up, or NULL; a string constant */
} pqz_fetched;

/* Fetches and times the response, and puts it in `response`. */
pqz_status pqz_fetch(uint16_t port, const pqz_request *request, pqz_method method,
                     pqz_buf *response, pqz_fetched *out);
