/* From staged records to the image: sorts them, merges RRsets and checks the zone as a whole. */
#pragma once

#include "zone/reader.h"

/* Empties the reader's stage. */
pqz_status pqz_build_image(pqz_reader *reader, const char *image_path);

/* The rest is shared by build.c and rules.c. */

typedef struct pqz_record {
    pqz_staged staged;
    uint32_t run_place; /* of the first record in its run */
    const uint8_t *rdata;
} pqz_record;

/* The records of one type at a name, in canonical order, duplicates included. */
typedef struct pqz_group {
    uint16_t type;
    uint32_t place; /* the earliest */
    size_t count, distinct;
    const pqz_record *records;
} pqz_group;

static inline pqz_bytes pqz_record_rdata(const pqz_record *record) {
    return (pqz_bytes){record->rdata, record->staged.len};
}
static inline bool pqz_group_repeats(const pqz_group *group, size_t i) {
    return i && pqz_bytes_equal(pqz_record_rdata(&group->records[i]),
                                pqz_record_rdata(&group->records[i - 1]));
}

/* Names are met in sorted order, but the fault to report is the one earliest in the file. */
typedef struct pqz_rules {
    pqz_reader *reader;
    uint32_t fault_place;
    const char *remedy;
    char cause[1024];
} pqz_rules;

/* Checks the RRsets at a name, and removes those that are dropped. Returns how many are left. */
size_t pqz_rules_check(pqz_rules *rules, const uint8_t *name, bool apex, pqz_group *groups,
                       size_t count);
/* The one TTL that an RRset gets. */
uint32_t pqz_rules_ttl(pqz_rules *rules, const uint8_t *name, const pqz_group *group);
/* Fails if any check did. */
pqz_status pqz_rules_verdict(const pqz_rules *rules);
