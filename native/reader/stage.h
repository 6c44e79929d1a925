/* The records as they were read, packed until they can be sorted. Records that follow each other
 * under one owner are a run, and only runs are sorted. */
#pragma once

#include "util/status.h"
#include "zone/image.h"

/* Stands for the SOA's minimum, which may come later in the file. No TTL is this large. */
#define PQZ_TTL_FROM_SOA UINT32_MAX

typedef struct pqz_staged {
    uint16_t type, len;
    uint32_t ttl, position;
} pqz_staged;

/* `owner` follows its length byte. After it come the records, each a pqz_staged and its RDATA,
 * and then two zero bytes. */
typedef struct pqz_run {
    uint64_t key; /* for sorting */
    const uint8_t *owner;
} pqz_run;

typedef struct pqz_stage {
    const char *image_path; /* spilled records wait in an unnamed file beside it */
    pqz_run *runs;
    size_t run_count, run_capacity;
    pqz_buf chunks;
    uint8_t *at, *end;
    size_t chunk_bytes, last_record_bytes;
    int spill_fd;
    uint64_t spilled_bytes;
    pqz_buf unwritten;
} pqz_stage;

pqz_stage pqz_stage_new(const char *image_path);
/* Adds a record. An empty `owner` continues the last run, and any other starts a new one. */
pqz_status pqz_stage_add(pqz_stage *stage, pqz_bytes owner, pqz_staged record,
                         const uint8_t *rdata);
/* Whether a record that goes on with the last owner is the same as the last record. */
bool pqz_stage_repeats(const pqz_stage *stage, pqz_staged record, const uint8_t *rdata);
/* Writes out the spilled records that are still in memory. Call it after the last record. */
pqz_status pqz_stage_flush(pqz_stage *stage);
/* Moves all of `from` into `into`, leaving it empty. `into` must have no spilled records, and takes
 * no more records afterwards. */
pqz_status pqz_stage_merge(pqz_stage *into, pqz_stage *from);
void pqz_stage_free(pqz_stage *stage);

/* Puts runs whose owners are all within `apex` in canonical order. */
void pqz_runs_sort(pqz_run *runs, size_t count, const uint8_t *apex);

/* Whether the name has a record of this type. The runs must be sorted. */
bool pqz_stage_has(const pqz_stage *stage, const uint8_t *name, uint16_t type);

/* Whether the record's RDATA is kept on disk. Signatures and chain records are, so that reading a
 * signed zone needs about as much memory as reading it unsigned.
 */
static inline bool pqz_staged_is_spilled(const pqz_staged *record) {
    bool added = record->type == PQZ_TYPE_RRSIG || record->type == PQZ_TYPE_NSEC ||
                 record->type == PQZ_TYPE_NSEC3;
    return added && record->len > sizeof(uint64_t);
}
static inline const uint8_t *pqz_run_records(const pqz_run *run) {
    return run->owner + run->owner[-1];
}
/* Takes the next record off a run. If it is spilled, *data is only for pqz_stage_unspill. */
static inline bool pqz_run_next(const uint8_t **at, pqz_staged *record, const uint8_t **data) {
    if (!pqz_get16(*at)) return false;
    memcpy(record, *at, sizeof *record);
    *data = *at + sizeof *record;
    *at = *data + (pqz_staged_is_spilled(record) ? sizeof(uint64_t) : record->len);
    return true;
}
pqz_status pqz_stage_unspill(const pqz_stage *stage, const uint8_t *data, size_t len, uint8_t *out);
