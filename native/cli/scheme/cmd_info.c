#include "cli/cli.h"

PQZ_COMMAND(info) {
    pqz_schemes schemes;
    PQZ_TRY(pqz_arg_schemes(args, &schemes));
    pqz_json json = pqz_json_begin(stdout);
    pqz_machine_members(&json);
    pqz_json_array(&json, "schemes");
    for (const pqz_scheme *scheme = schemes.at; scheme < schemes.at + schemes.count; scheme++) {
        char text[96];
        snprintf(text, sizeof text, "%u:%s:%s", scheme->number, scheme->ops->kind, scheme->name);
        const char *reason = pqz_scheme_missing(scheme);
        pqz_json_object(&json, NULL);
        pqz_json_string(&json, "scheme", text);
        pqz_json_bool(&json, "available", !reason);
        pqz_json_string(&json, "reason", reason);
        pqz_json_close(&json);
    }
    pqz_json_end(&json);
    return PQZ_OK;
}
