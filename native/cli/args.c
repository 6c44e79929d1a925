#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "cli/cli.h"

bool pqz_arg_set(const pqz_args *args, const char *name) {
    for (int i = 0; i < args->count; i++)
        if (strcmp(args->flags[i], name) == 0) return true;
    return false;
}

const char *pqz_arg(const pqz_args *args, const char *name) {
    for (int i = 0; i + 1 < args->count; i++)
        if (strcmp(args->flags[i], name) == 0) return args->flags[i + 1];
    return NULL;
}

pqz_status pqz_arg_required(const pqz_args *args, const char *name, const char **value) {
    *value = pqz_arg(args, name);
    return *value ? PQZ_OK : pqz_fail(PQZ_EINPUT, "Give it.", "%s is missing.", name);
}

pqz_status pqz_arg_uint(const pqz_args *args, const char *name, uint64_t min, uint64_t max,
                        uint64_t *value) {
    const char *text = pqz_arg(args, name);
    if (!text) return PQZ_OK;
    char *end;
    errno = 0;
    *value = strtoull(text, &end, 10);
    if (*text >= '0' && *text <= '9' && !*end && !errno && *value >= min && *value <= max)
        return PQZ_OK;
    return pqz_fail(PQZ_EINPUT, "Choose one in that range.",
                    "%s is \"%s\", not a whole number from %" PRIu64 " to %" PRIu64 ".", name, text,
                    min, max);
}

pqz_status pqz_arg_double(const pqz_args *args, const char *name, double min, double max,
                          double *value) {
    const char *text = pqz_arg(args, name);
    if (!text) return PQZ_OK;
    char *end;
    *value = strtod(text, &end);
    if (end != text && !*end && *value >= min && *value <= max) return PQZ_OK;
    return pqz_fail(PQZ_EINPUT, "Choose one in that range.",
                    "%s is \"%s\", not a number from %g to %g.", name, text, min, max);
}
