#include "cli/signing/signing.h"

static pqz_status build(const pqz_args *args, pqz_signing *signing) {
    PQZ_TRY(pqz_timed_chain(args, signing, PQZ_PHASE_CHAIN));
    const char *path = pqz_arg(args, "--out");
    if (path) PQZ_TRY(pqz_chain_save(&signing->chain, path));
    pqz_json json = pqz_json_begin(stdout);
    pqz_json_uint(&json, "records", signing->chain.links);
    pqz_json_double(&json, "seconds", signing->result.phases[PQZ_PHASE_CHAIN].seconds);
    pqz_json_double(&json, "lost_seconds", signing->result.phases[PQZ_PHASE_CHAIN].lost_seconds);
    pqz_json_end(&json);
    return PQZ_OK;
}

PQZ_COMMAND(chain) {
    return pqz_with_signing(args, build);
}
