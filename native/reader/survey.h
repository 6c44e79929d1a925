/* A look through the start of a zone file, before it is read, for the habits of its writer.
 *
 * A name is "whole" if it has no final dot but is meant as absolute. A name that has a dot inside
 * it but none at its end is "dotted", and may be either whole or relative. */
#pragma once

#include "reader/fields/naming.h"

typedef struct pqz_survey {
    bool is_export;    /* its comments show that a provider's control panel exported it */
    bool is_from_host; /* it is what the `host` command prints */
    bool is_complete;  /* the counts cover the whole file */

    const uint8_t *given_origin; /* the one that the user gave, or NULL */
    uint32_t soa_position;       /* 0 if no SOA was found, and then nothing below is known */
    bool soa_is_dotless;         /* its owner is the zone's name without the final dot */
    bool soa_is_at_root;         /* its owner is "@" under "$ORIGIN ." */
    uint8_t zone[PQZ_NAME_MAX];
    uint8_t primary[PQZ_NAME_MAX]; /* the SOA's first name, taken as absolute */
    bool primary_is_dotted;

    /* Of the owners of the other records. */
    pqz_name_set owners;
    uint64_t owner_count, absolute_owners, relative_owners, owners_within_primary;
    uint8_t common_ancestor[PQZ_NAME_MAX];

    /* Of the names that NS, MX, CNAME and similar records point at. */
    uint64_t absolute_targets;
    bool primary_is_a_server; /* an NS record of the zone names it, with or without a final dot */
    uint64_t servers;         /* the NS records at the zone's own name */
    pqz_buf dotted_servers;   /* those that are dotted, each read as relative, one after another */
} pqz_survey;

/* Surveys the lexer's file, which must not have been read yet, and rewinds it. A mistake in the
 * file only ends the survey. Free *out whether or not this succeeds. */
pqz_status pqz_survey_file(pqz_lexer *lexer, const pqz_naming *naming, pqz_survey *out);
void pqz_survey_free(pqz_survey *survey);

/* Whether this is one of the lines that `host` prints around the records of a transfer. */
bool pqz_is_host_line(const pqz_entry *entry);
