/* The dialects of zone file that providers and tools export, where they differ from BIND's. */
#pragma once

#include "reader/survey.h"

/* The ways in which a dialect is read differently. A file gets those of every dialect that it fits.
 */
typedef enum pqz_trait {
    PQZ_AT_IS_THE_ZONE = 1 << 0,   /* "@" under "$ORIGIN ." is the zone, and not the root */
    PQZ_WHOLE_OWN_NAMES = 1 << 1,  /* a name that ends in the zone's name is absolute */
    PQZ_WHOLE_SOA_NAMES = 1 << 2,  /* so is each dotted name in the SOA's data */
    PQZ_WHOLE_DATA_NAMES = 1 << 3, /* so is each dotted name in any other record's data */
    PQZ_FLATTENS_APEX_CNAME =
        1 << 4,                  /* a CNAME at the zone's name is never served, so it is dropped */
    PQZ_HAS_HOST_LINES = 1 << 5, /* the lines that `host` prints around the records are skipped */
} pqz_trait;

/* Returns the traits of the surveyed file, and prepares `naming` for them. */
unsigned pqz_choose_dialects(const pqz_survey *survey, pqz_naming *naming);
