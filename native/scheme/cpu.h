/* CPU levels: running as a lesser CPU would, by hiding extensions from the libraries. */
#pragma once

#include <stdbool.h>

#include "util/json.h"
#include "util/status.h"

/* Selects a level; call it before anything else. OpenSSL and glibc read their masks as they load,
 * so to cap a level this starts the program again with the masks set, and does not return.
 * No cap reaches a plug-in, so a run that has one stays at, and reports, the native level. */
pqz_status pqz_cpu_select(const char *level, char **argv);
/* Writes the members that describe the CPU and the level in use. */
void pqz_cpu_describe(pqz_json *json);
