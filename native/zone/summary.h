/* What compiling counts about a zone (docs/engine.md, Summary). */
#pragma once

#include "zone/notes.h"
#include "zone/types.h"

enum { PQZ_PSEUDO_TYPES_MAX = 32, PQZ_LISTED_KEYS_MAX = 64 };

/* The DNSSEC records that the file came with. */
typedef struct pqz_signed_facts {
    struct {
        uint8_t number;
        uint16_t flags, key_bytes;
    } keys[PQZ_LISTED_KEYS_MAX];
    size_t key_count;
    struct {
        uint64_t count, max_bytes;
    } signatures[256];
    bool seen, nsec, nsec3, opt_out;
    uint16_t iterations;
    uint8_t salt[1 + 255]; /* with its length */
} pqz_signed_facts;

/* Of the records that are kept. */
typedef struct pqz_counts {
    uint64_t records, rrsets, names, delegations, secure_delegations, duplicates;
    uint64_t text_bytes, wire_bytes;
    uint64_t kept[PQZ_TYPE_COUNT];
} pqz_counts;

void pqz_counts_add(pqz_counts *total, const pqz_counts *part);

/* Zeroed, it is ready. */
typedef struct pqz_summary {
    pqz_counts counts;
    uint64_t out_of_zone, input_bytes;
    double started_seconds;
    pqz_signed_facts dnssec;
    struct {
        const char *word;
        uint64_t count;
    } pseudo[PQZ_PSEUDO_TYPES_MAX];
    uint64_t dropped[PQZ_TYPE_COUNT];
} pqz_summary;

/* For every well-formed record of a DNSSEC type, kept or not. */
void pqz_summary_note_dnssec(pqz_summary *summary, uint16_t type, pqz_bytes rdata);
/* `word` is static, and the same pointer each time. */
void pqz_summary_drop_pseudo(pqz_summary *summary, const char *word);
/* Warns once of all the DNSSEC records that were dropped. */
void pqz_summary_warn(const pqz_summary *summary, pqz_notes *notes);
/* Appends the summary as a line of JSON. */
void pqz_summary_json(const pqz_summary *summary, const uint8_t *apex, const pqz_notes *notes,
                      pqz_buf *out);
