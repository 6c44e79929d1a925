/* What `chain`, `sign` and `measure` share. */
#pragma once

#include "cli/cli.h"
#include "dnssec/sign.h"

typedef struct pqz_signing {
    pqz_image image;
    pqz_chain chain;
    pqz_keys keys;
    pqz_sign_options options;
    pqz_sign_result result;
} pqz_signing;

/* Gives `run` a pqz_signing with its image open, and releases all of it afterwards. */
pqz_status pqz_with_signing(const pqz_args *args,
                            pqz_status (*run)(const pqz_args *args, pqz_signing *signing));
/* Builds the chain, on the clock of `phase`. */
pqz_status pqz_timed_chain(const pqz_args *args, pqz_signing *signing, pqz_phase phase);
/* Writes a measurement's members into the open object. */
void pqz_measurement_members(pqz_json *json, const pqz_signing *signing);
