#include "cli/signing/signing.h"
#include "dnssec/tally.h"

static void print_size(pqz_json *json, const char *key, pqz_size size) {
    pqz_json_object(json, key);
    pqz_json_uint(json, "text_bytes", size.text_bytes);
    pqz_json_uint(json, "wire_bytes", size.wire_bytes);
    pqz_json_close(json);
}

static pqz_status count(const pqz_args *args, pqz_signing *signing) {
    PQZ_TRY(pqz_arg_chain(args, &signing->image, &signing->chain));
    pqz_tally tally = pqz_tally_zone(&signing->chain);
    pqz_json json = pqz_json_begin(stdout);
    pqz_json_uint(&json, "signatures", signing->chain.signed_rrsets);
    pqz_json_uint(&json, "chain_records", signing->chain.links);
    print_size(&json, "base", tally.base);
    print_size(&json, "rrsigs", tally.rrsigs);
    print_size(&json, "dnskey", tally.dnskey);
    pqz_json_end(&json);
    return PQZ_OK;
}

PQZ_COMMAND(tally) {
    return pqz_with_signing(args, count);
}
