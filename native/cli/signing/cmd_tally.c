#include "cli/signing/signing.h"
#include "dnssec/tally.h"

static pqz_status count(const pqz_args *args, pqz_signing *signing) {
    PQZ_TRY(pqz_arg_chain(args, &signing->image, &signing->chain));
    pqz_tally tally = pqz_tally_zone(&signing->chain);
    pqz_json json = pqz_json_begin(stdout);
    pqz_tally_members(&json, &tally);
    pqz_json_end(&json);
    return PQZ_OK;
}

PQZ_COMMAND(tally) {
    return pqz_with_signing(args, count);
}
