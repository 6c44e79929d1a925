/* Names as a zone file writes them: relative to an origin, in Unicode, or short of a final dot. */
#pragma once

#include "rdata/name.h"
#include "rdata/name_set.h"
#include "reader/input/lexer.h"

typedef struct pqz_naming {
    pqz_notes *notes;
    bool has_origin, has_apex;
    bool dotless;    /* the file writes the zone's name without its final dot */
    bool at_is_apex; /* while the origin is the root, "@" stands for the apex */
    /* While this is set, a dotted name is absolute unless its relative reading is in `owners`. */
    bool dotted_is_whole;
    const pqz_name_set *owners;
    uint8_t origin[PQZ_NAME_MAX], apex[PQZ_NAME_MAX];
} pqz_naming;

/* Whether the name has a dot inside it, but none at its end. */
bool pqz_token_is_dotted(const pqz_token *token);

/* Reads a name, keeping its case, and warns if it seems to lack its final dot. */
pqz_status pqz_read_name(const pqz_naming *naming, const pqz_token *token,
                         uint8_t out[PQZ_NAME_MAX]);
/* The same, but gives the name in lower case, with its length. */
pqz_status pqz_read_lower_name(const pqz_naming *naming, const pqz_token *token,
                               uint8_t out[PQZ_NAME_MAX], size_t *len);
/* For the SOA's owner or an $ORIGIN before it, which may name the zone without a final dot. */
pqz_status pqz_read_zone_name(const pqz_naming *naming, const pqz_token *token,
                              uint8_t out[PQZ_NAME_MAX], bool *lacked_dot);
/* Follows an $ORIGIN directive. Before the SOA, its name may be the zone's without a final dot. */
pqz_status pqz_read_origin(pqz_naming *naming, const pqz_token *token, bool before_soa);
/* Makes `zone` the apex and the origin, unless they are known already. */
void pqz_naming_set_zone(pqz_naming *naming, const uint8_t *zone);
/* Reads a whole name that a user typed, with or without its final dot, and in Unicode or ASCII.
 * Returns NULL, or what is wrong, as pqz_name_parse does. It reports nothing and is thread-safe. */
const char *pqz_name_parse_unicode(const char *text, size_t len, uint8_t out[PQZ_NAME_MAX]);
/* Sets the origin and the apex to the name that the user gave. */
pqz_status pqz_naming_start(pqz_naming *naming, const char *origin);
