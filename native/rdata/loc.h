/* The RDATA of LOC records (RFC 1876). */
#pragma once

#include "util/buf.h"

/* Angles are in thousandths of a second of arc, and lengths in centimetres. */
enum {
    PQZ_LOC_BYTES = 16,
    PQZ_LOC_DEGREE = 3600000,
    PQZ_LOC_MINUTE = 60000,
    PQZ_LOC_SEA_LEVEL_CM = 10000000
};
#define PQZ_LOC_EQUATOR 0x80000000u

bool pqz_loc_valid(pqz_bytes loc);
/* Appends the text form of valid RDATA. */
void pqz_loc_text(pqz_buf *out, pqz_bytes loc);
