/* Builds the image from the staged records: sorts them, merges RRsets and checks the whole zone. */
#pragma once

#include "reader/reader.h"
#include "util/pool.h"

/* Leaves the reader's stage sorted, and without the records that are outside the zone. */
pqz_status pqz_build_image(pqz_reader *reader, const char *image_path);

/* The rest is shared by build.c, nodes.c and rules.c. */

typedef struct pqz_record {
    pqz_staged staged;
    uint32_t run_position; /* of the first record in its run */
    const uint8_t *rdata;
} pqz_record;

/* The records of one type at a name, in canonical order, duplicates included. */
typedef struct pqz_group {
    uint16_t type;
    uint32_t position; /* the earliest */
    size_t count, distinct;
    const pqz_record *records;
} pqz_group;

static inline pqz_bytes pqz_record_rdata(const pqz_record *record) {
    return (pqz_bytes){record->rdata, record->staged.len};
}
/* Whether record `i` is a duplicate of the one before it. */
static inline bool pqz_group_repeats(const pqz_group *group, size_t i) {
    return i && pqz_bytes_equal(pqz_record_rdata(&group->records[i]),
                                pqz_record_rdata(&group->records[i - 1]));
}

/* The earliest fault found so far. Names are checked in sorted order, but the fault to report is
 * the one that comes first in the file. */
typedef struct pqz_rules {
    pqz_reader *reader;
    uint32_t fault_position;
    const char *remedy;
    char cause[1024];
} pqz_rules;

/* Checks the RRsets at a name, and removes those that are dropped. Returns how many are left. */
size_t pqz_rules_check(pqz_rules *rules, const uint8_t *name, bool apex, pqz_group *groups,
                       size_t count);
/* Chooses the one TTL that an RRset gets, and warns if its records disagree. */
uint32_t pqz_rules_ttl(pqz_rules *rules, const uint8_t *name, const pqz_group *group);

/* One thread's work on a range of runs. */
typedef struct pqz_block {
    PQZ_OWN_CACHE_LINE pqz_reader *reader;
    pqz_rules rules;
    pqz_counts *counts;
    pqz_buf nodes, offsets; /* the offsets are within `nodes` */
    pqz_buf records, groups, spilled, text;
    const uint8_t *previous; /* NULL at the apex */
    const uint8_t *occluder; /* the delegation or DNAME that the last name was at or below */
    uint8_t occluder_flags;
} pqz_block;

/* Fills the block with the nodes of the names whose first run is in the range. */
pqz_status pqz_block_build(pqz_block *block, size_t begin, size_t end);
void pqz_block_free(pqz_block *block);
