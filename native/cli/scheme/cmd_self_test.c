/* `self-test --scheme PLUGIN` tries one plug-in, and prints {"passed": true} or fails. */
#include "cli/cli.h"
#include "scheme/plugin.h"

PQZ_COMMAND(self_test) {
    const char *text;
    PQZ_TRY(pqz_arg_required(args, "--scheme", &text));
    pqz_scheme scheme;
    PQZ_TRY(pqz_scheme_parse(text, &scheme));
    PQZ_TRY(pqz_plugin_self_test(&scheme));
    pqz_json json = pqz_json_begin(stdout);
    pqz_json_bool(&json, "passed", true);
    pqz_json_end(&json);
    return PQZ_OK;
}
