#include "cli/signing/signing.h"

#include <math.h>

pqz_status pqz_with_signing(const pqz_args *args,
                            pqz_status (*run)(const pqz_args *args, pqz_signing *signing)) {
    pqz_signing signing = {.options.validity = pqz_validity_default()};
    pqz_status status = pqz_arg_image(args, &signing.image);
    if (status == PQZ_OK) status = run(args, &signing);
    pqz_keys_free(&signing.keys);
    pqz_chain_close(&signing.chain);
    pqz_image_close(&signing.image);
    return status;
}

pqz_status pqz_timed_chain(const pqz_args *args, pqz_signing *signing, pqz_phase phase) {
    pqz_chain_params params;
    PQZ_TRY(pqz_arg_chain_params(args, &params));
    pqz_chain_close(&signing->chain);
    /* Touch every page first: loading the image counts as reading, which is reported apart. */
    enum { PAGE_BYTES = 4096 };
    const volatile uint8_t *pages = signing->image.contents.data;
    for (size_t at = 0; at < signing->image.contents.len; at += PAGE_BYTES)
        (void)pages[at];
    pqz_clock_start(&signing->result.phases[phase]);
    PQZ_TRY(pqz_chain_build(&signing->image, &params, &signing->chain));
    pqz_clock_stop(&signing->result.phases[phase]);
    return PQZ_OK;
}

/* The total of phases [begin, end). */
static pqz_clock sum_phases(const pqz_sign_result *result, pqz_phase begin, pqz_phase end) {
    pqz_clock sum = {0};
    for (pqz_phase phase = begin; phase < end; phase++)
        pqz_clock_add(&sum, &result->phases[phase], 1);
    return sum;
}

void pqz_measurement_members(pqz_json *json, const pqz_signing *signing) {
    static const char *const phase_names[PQZ_PHASES] = {
        "chain", "signatures", "text", "ladder", "verify_signatures", "verify_chain"};
    const pqz_sign_result *result = &signing->result;
    bool sampled = signing->options.sample_seconds > 0, validated = signing->options.validate;
    uint64_t zone_signatures = (uint64_t)(signing->chain.signed_rrsets - 1) *
                                   pqz_keys_signing(&signing->keys, PQZ_TYPE_SOA) +
                               pqz_keys_signing(&signing->keys, PQZ_TYPE_DNSKEY);
    pqz_clock sign = sum_phases(result, PQZ_PHASE_CHAIN, PQZ_PHASE_VERIFY_SIGNATURES);
    pqz_clock verify = sum_phases(result, PQZ_PHASE_VERIFY_SIGNATURES, PQZ_PHASES);

    pqz_json_uint(json, "signatures", sampled ? zone_signatures : result->signatures);
    pqz_json_uint_or_null(json, "sampled_signatures", result->signatures, sampled);
    pqz_json_double(json, "sign_seconds", sign.seconds);
    pqz_json_double(json, "verify_seconds", validated ? verify.seconds : NAN);
    pqz_json_double(json, "sign_cpu_seconds", sign.cpu_seconds);
    pqz_json_double(json, "verify_cpu_seconds", validated ? verify.cpu_seconds : NAN);
    pqz_json_double(json, "sign_lost_seconds", sign.lost_seconds);
    pqz_json_double(json, "verify_lost_seconds", validated ? verify.lost_seconds : NAN);
    pqz_json_uint_or_null(json, "text_bytes", result->text_bytes, !sampled);
    pqz_json_uint_or_null(json, "wire_bytes", result->wire_bytes, !sampled);
    pqz_json_double(json, "mean_signature_bytes",
                    (double)result->signature_bytes / (double)result->signatures);
    pqz_json_uint(json, "peak_rss_bytes", pqz_peak_rss_bytes());
    pqz_json_object(json, "phases");
    for (pqz_phase phase = 0; phase < PQZ_PHASES; phase++) {
        bool ran = validated || phase < PQZ_PHASE_VERIFY_SIGNATURES;
        pqz_json_double(json, phase_names[phase], ran ? result->phases[phase].seconds : NAN);
    }
    pqz_json_close(json);
    pqz_machine_json(json);
}
