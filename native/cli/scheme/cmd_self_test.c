/* `self-test --scheme PLUGIN` tries one plug-in, and prints its signatures' lengths or fails. */
#include "cli/cli.h"
#include "scheme/plugin.h"

PQZ_COMMAND(self_test) {
    const char *text;
    PQZ_TRY(pqz_arg_required(args, "--scheme", &text));
    pqz_scheme scheme;
    PQZ_TRY(pqz_scheme_parse(text, &scheme));
    pqz_plugin_lengths seen;
    PQZ_TRY(pqz_plugin_self_test(&scheme, &seen));
    pqz_json json = pqz_json_begin(stdout);
    pqz_json_uint(&json, "low_bytes", seen.shortest);
    pqz_json_double(&json, "mean_bytes", (double)seen.total / (double)seen.count);
    pqz_json_uint(&json, "high_bytes", seen.longest);
    pqz_json_end(&json);
    return PQZ_OK;
}
