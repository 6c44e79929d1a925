/* A list of what is wrong with a zone's RRsets, which every thread may add to. */
#pragma once

#include "util/status.h"

enum { PQZ_FINDINGS_KEPT = 1000 };

typedef struct pqz_finding {
    uint32_t node;
    uint16_t type;
    char reason[256];
} pqz_finding;

/* Zeroed, it is ready. */
typedef struct pqz_findings {
    uint64_t count;
    pqz_finding kept[PQZ_FINDINGS_KEPT]; /* the first ones, in their owners' order */
} pqz_findings;

PQZ_PRINTF(4)
void pqz_add_finding(pqz_findings *findings, uint32_t node, uint16_t type, const char *reason, ...);
