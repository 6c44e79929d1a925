#include "cli/signing/signing.h"

static pqz_status measure(const pqz_args *args, pqz_signing *signing) {
    pqz_sign_options *options = &signing->options;
    options->validate = true;
    PQZ_TRY(pqz_arg_double(args, "--sample-seconds", 1e-6, 86400, &options->sample_seconds));
    PQZ_TRY(pqz_arg_uint(args, "--seed", 0, UINT64_MAX, &options->seed));
    PQZ_TRY(pqz_arg_keys(args, &signing->keys));
    bool sampled = options->sample_seconds > 0;
    PQZ_TRY(sampled ? pqz_arg_chain(args, &signing->image, &signing->chain)
                    : pqz_timed_chain(args, signing, PQZ_PHASE_CHAIN));
    PQZ_TRY(pqz_sign_zone(&signing->chain, &signing->keys, options, &signing->result));
    /* A validator has to work out the chain that the names call for, as the signer did. */
    if (!sampled) PQZ_TRY(pqz_timed_chain(args, signing, PQZ_PHASE_VERIFY_CHAIN));

    pqz_json json = pqz_json_begin(stdout);
    pqz_measurement_members(&json, signing);
    pqz_json_end(&json);
    return PQZ_OK;
}

PQZ_COMMAND(measure) {
    return pqz_with_signing(args, measure);
}
