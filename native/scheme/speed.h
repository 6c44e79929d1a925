/* Measures how fast a library signs and verifies, with no zone around it. */
#pragma once

#include "scheme/scheme.h"

typedef struct pqz_speed {
    double signs_per_second, verifies_per_second;    /* all threads together */
    double fixed_sign_seconds, fixed_verify_seconds; /* MTL's one ladder signature */
    double signature_bytes;
} pqz_speed;

/* Signs for about `seconds`, then validates for as long. */
pqz_status pqz_scheme_speed(const pqz_scheme *scheme, pqz_bytes public_key, pqz_bytes secret_key,
                            double seconds, pqz_speed *out);
