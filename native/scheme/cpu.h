/* CPU levels: running as a lesser CPU would, by hiding extensions from the libraries. */
#pragma once

#include <stdbool.h>

#include "util/json.h"
#include "util/status.h"

/* Call first of all. OpenSSL and glibc read their masks as they load, so to cap a level this
 * starts the program again with them set, and does not return. */
pqz_status pqz_cpu_select(const char *level, char **argv);
/* Writes the members that describe the CPU and the level in use. */
void pqz_cpu_describe(pqz_json *json);
