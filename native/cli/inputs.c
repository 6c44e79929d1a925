/* From flags to the things that commands work on. */
#include "cli/cli.h"
#include "rdata/encoding.h"
#include "util/clock.h"

/* Takes "ksk=" or "zsk=" off the front of a --scheme, and says which it was. */
static pqz_side take_side(const char **text) {
    static const char *const prefixes[] = {[PQZ_KSK_ONLY] = "ksk=", [PQZ_ZSK_ONLY] = "zsk="};
    for (pqz_side side = PQZ_KSK_ONLY; side <= PQZ_ZSK_ONLY; side++) {
        size_t len = strlen(prefixes[side]);
        if (strncmp(*text, prefixes[side], len) != 0) continue;
        *text += len;
        return side;
    }
    return PQZ_BOTH_SIDES;
}

pqz_status pqz_arg_schemes(const pqz_args *args, pqz_schemes *out) {
    out->count = 0;
    for (int i = 0; i + 1 < args->count; i++) {
        if (strcmp(args->flags[i], "--scheme") != 0) continue;
        if (out->count == PQZ_SCHEMES_MAX)
            return pqz_fail(PQZ_EINPUT, "Give fewer.", "The engine takes at most %d schemes.",
                            PQZ_SCHEMES_MAX);
        const char *text = args->flags[++i];
        out->sides[out->count] = take_side(&text);
        pqz_scheme *scheme = &out->at[out->count++];
        PQZ_TRY(pqz_scheme_parse(text, scheme));
        if (strcmp(scheme->ops->kind, "plugin") == 0) pqz_clock_count_sleeps();
    }
    return PQZ_OK;
}

pqz_status pqz_arg_csk(const pqz_args *args, bool *csk) {
    const char *keys = pqz_arg(args, "--keys");
    *csk = keys && strcmp(keys, "csk") == 0;
    if (*csk || !keys || strcmp(keys, "ksk-zsk") == 0) return PQZ_OK;
    return pqz_fail(PQZ_EINPUT, "Choose ksk-zsk or csk.", "--keys is \"%s\".", keys);
}

static pqz_status read_salt(const char *text, pqz_chain_params *params) {
    if (!text || !*text || strcmp(text, "-") == 0) return PQZ_OK;
    pqz_buf salt = {0};
    bool fits = pqz_hex_parse(text, strlen(text), &salt) && salt.len <= sizeof params->salt;
    if (fits) memcpy(params->salt, salt.data, params->salt_len = (uint8_t)salt.len);
    pqz_buf_free(&salt);
    if (fits) return PQZ_OK;
    return pqz_fail(PQZ_EINPUT, "Write up to 255 bytes in hex, or - for none.",
                    "\"%.64s\" is not an NSEC3 salt.", text);
}

pqz_status pqz_arg_chain_params(const pqz_args *args, pqz_chain_params *out) {
    *out = (pqz_chain_params){.denial = PQZ_NSEC};
    const char *denial = pqz_arg(args, "--denial");
    while (denial && strcmp(denial, pqz_denials[out->denial].name) != 0)
        if (++out->denial == PQZ_DENIALS)
            return pqz_fail(PQZ_EINPUT, "Choose nsec, nsec3, nsec3-optout or compact.",
                            "\"%s\" is not a kind of denial.", denial);
    if (!pqz_denials[out->denial].hashed) return PQZ_OK;
    uint64_t iterations = 0;
    PQZ_TRY(pqz_arg_uint(args, "--nsec3-iterations", 0, PQZ_NSEC3_ITERATIONS_MAX, &iterations));
    out->iterations = (uint16_t)iterations;
    return read_salt(pqz_arg(args, "--nsec3-salt"), out);
}

pqz_status pqz_arg_image(const pqz_args *args, pqz_image *out) {
    if (!args->path)
        return pqz_fail(PQZ_EINPUT, "Name it after the command.", "The image is missing.");
    return pqz_image_open(args->path, pqz_arg_set(args, "--checked"), out);
}

pqz_status pqz_arg_chain(const pqz_args *args, const pqz_image *image, pqz_chain *out) {
    pqz_chain_params params;
    PQZ_TRY(pqz_arg_chain_params(args, &params));
    const char *path = pqz_arg(args, "--chain");
    if (!path) return pqz_chain_build(image, &params, out);
    return pqz_chain_open(image, &params, path, pqz_arg_set(args, "--checked"), out);
}

pqz_status pqz_arg_keys(const pqz_args *args, pqz_keys *out) {
    pqz_schemes schemes;
    bool csk;
    PQZ_TRY(pqz_arg_schemes(args, &schemes));
    PQZ_TRY(pqz_arg_csk(args, &csk));
    const char *path = pqz_arg(args, "--key-file");
    return path ? pqz_keys_load(&schemes, csk, path, out) : pqz_keys_generate(&schemes, csk, out);
}
