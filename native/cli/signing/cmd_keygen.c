#include "cli/cli.h"
#include "util/clock.h"

PQZ_COMMAND(keygen) {
    const char *path;
    PQZ_TRY(pqz_arg_required(args, "--out", &path));
    pqz_keys keys = {0};
    pqz_thread_mark start = pqz_thread_mark_now();
    pqz_status status = pqz_arg_keys(args, &keys);
    double seconds = pqz_thread_seconds_since(&start);
    if (status == PQZ_OK) status = pqz_keys_save(&keys, path);
    pqz_keys_free(&keys);
    PQZ_TRY(status);
    pqz_json json = pqz_json_begin(stdout);
    pqz_json_double(&json, "seconds", seconds);
    pqz_json_end(&json);
    return PQZ_OK;
}
