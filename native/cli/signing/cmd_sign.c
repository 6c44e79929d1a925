#include "cli/signing/signing.h"

static pqz_status read_time(const pqz_args *args, const char *name, uint32_t *time) {
    uint64_t value = *time;
    PQZ_TRY(pqz_arg_uint(args, name, 0, UINT32_MAX, &value));
    *time = (uint32_t)value;
    return PQZ_OK;
}

static void print_ds(pqz_json *json, const pqz_signing *signing) {
    pqz_buf line = {0};
    pqz_json_array(json, "ds");
    for (size_t i = 0; i < signing->keys.count; i++) {
        if (!signing->keys.at[i].signs_keys) continue;
        line.len = 0;
        pqz_key_ds_text(&line, &signing->keys.at[i], &signing->image);
        line.len--; /* its line end */
        pqz_json_string(json, NULL, pqz_buf_string(&line));
    }
    pqz_json_close(json);
    pqz_buf_free(&line);
}

static pqz_status refuse_online_denial(const pqz_args *args) {
    pqz_chain_params params;
    PQZ_TRY(pqz_arg_chain_params(args, &params));
    if (!pqz_denials[params.denial].online) return PQZ_OK;
    return pqz_fail(PQZ_EINPUT,
                    "Choose another --denial, or serve the zone with `pqzone lab serve --online`.",
                    "A zone file cannot hold %s denial: its records are made and signed for each "
                    "query (RFC 9824).",
                    pqz_denials[params.denial].name);
}

static pqz_status sign(const pqz_args *args, pqz_signing *signing) {
    const char *path;
    PQZ_TRY(pqz_arg_required(args, "--out", &path));
    PQZ_TRY(refuse_online_denial(args));
    PQZ_TRY(read_time(args, "--inception", &signing->options.validity.inception));
    PQZ_TRY(read_time(args, "--expiration", &signing->options.validity.expiration));
    PQZ_TRY(pqz_arg_keys(args, &signing->keys));
    PQZ_TRY(pqz_timed_chain(args, signing, PQZ_PHASE_CHAIN));

    pqz_file file;
    PQZ_TRY(pqz_file_create(&file, path, 0666));
    pqz_sign_options options = signing->options;
    options.out = &file;
    pqz_status status = pqz_sign_zone(&signing->chain, &signing->keys, &options, &signing->result);
    PQZ_TRY(pqz_file_finish(&file, status));

    pqz_json json = pqz_json_begin(stdout);
    pqz_measurement_members(&json, signing);
    print_ds(&json, signing);
    pqz_json_end(&json);
    return PQZ_OK;
}

PQZ_COMMAND(sign) {
    return pqz_with_signing(args, sign);
}
