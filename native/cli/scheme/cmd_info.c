/* `info` describes the machine, and says whether each --scheme can run on it. */
#include "cli/cli.h"

static void describe_scheme(pqz_json *json, const pqz_scheme *scheme) {
    char text[96];
    snprintf(text, sizeof text, "%u:%s:%s", scheme->number, scheme->ops->kind, scheme->name);
    const char *reason = pqz_scheme_missing(scheme);
    pqz_scheme_sizes sizes = {0};
    if (!reason && scheme->ops->sizes) sizes = scheme->ops->sizes(scheme);
    pqz_json_object(json, NULL);
    pqz_json_string(json, "scheme", text);
    pqz_json_bool(json, "available", !reason);
    pqz_json_string(json, "reason", reason);
    pqz_json_uint_or_null(json, "public_key_bytes", sizes.public_key, sizes.public_key != 0);
    pqz_json_uint_or_null(json, "signature_bytes", sizes.signature, sizes.signature != 0);
    pqz_json_close(json);
}

PQZ_COMMAND(info) {
    pqz_schemes schemes;
    PQZ_TRY(pqz_arg_schemes(args, &schemes));
    pqz_json json = pqz_json_begin(stdout);
    pqz_machine_members(&json);
    pqz_json_array(&json, "schemes");
    for (size_t i = 0; i < schemes.count; i++)
        describe_scheme(&json, &schemes.at[i]);
    pqz_json_end(&json);
    return PQZ_OK;
}
