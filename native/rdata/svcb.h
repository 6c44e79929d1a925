/* The parameters of SVCB and HTTPS records in wire form (RFC 9460). */
#pragma once

#include "util/buf.h"

enum {
    PQZ_SVC_MANDATORY,
    PQZ_SVC_ALPN,
    PQZ_SVC_NO_DEFAULT_ALPN,
    PQZ_SVC_PORT,
    PQZ_SVC_IPV4HINT,
    PQZ_SVC_ECH,
    PQZ_SVC_IPV6HINT,
    PQZ_SVC_DOHPATH,
    PQZ_SVC_OHTTP,
    PQZ_SVC_GROUPS,
    PQZ_SVC_NAMED_KEYS
};
extern const char *const pqz_svc_key_names[PQZ_SVC_NAMED_KEYS];

typedef struct pqz_svc_param {
    uint16_t key;
    pqz_bytes value;
} pqz_svc_param;

/* Takes the next parameter off `params`. Returns false at their end, or if it is cut short. */
bool pqz_svc_param_next(pqz_bytes *params, pqz_svc_param *out);
/* NULL, or what is wrong with the parameters, as a phrase that can follow "This TYPE record". */
const char *pqz_svc_params_flaw(pqz_bytes params);
/* Appends valid parameters as text. Returns false if they have no text that every reader accepts.
 */
bool pqz_svc_params_text(pqz_buf *out, pqz_bytes params);
