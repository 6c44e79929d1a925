/* Sorts runs by owner with a radix sort that needs no second array, in time linear in the names'
 * lengths.
 *
 * A name's key is its labels below the apex, from the right, each ended by a zero; within a label,
 * the bytes 0 and 1 become 1 1 and 1 2. Keys then sort as bytes do (RFC 4034 §6.1). A run holds 8
 * bytes of its key at a time. */
#include "reader/stage.h"

enum { KEY_BYTES = 8, FEW_RUNS = 40 };

/* The 8 bytes of the name's key that start at `depth`, as a number. */
static uint64_t key_part(const uint8_t *name, size_t apex_len, size_t depth) {
    uint8_t starts[PQZ_LABELS_MAX], key[2 * PQZ_NAME_MAX + KEY_BYTES];
    size_t labels = 0, len = 0, wanted = depth + KEY_BYTES;
    for (size_t at = 0; at + apex_len < name[-1]; at += name[at] + 1u)
        starts[labels++] = (uint8_t)at;
    memset(key + depth, 0, KEY_BYTES);
    while (labels-- && len < wanted) {
        const uint8_t *label = name + starts[labels];
        for (size_t i = 1; i <= *label && len < wanted; i++) {
            if (label[i] < 2) key[len++] = 1;
            key[len++] = label[i] + (label[i] < 2);
        }
        len++;
    }
    return (uint64_t)pqz_get32(key + depth) << 32 | pqz_get32(key + depth + 4);
}

static bool precedes(const pqz_run *a, const pqz_run *b) {
    return a->key != b->key ? a->key < b->key : pqz_name_compare(a->owner, b->owner) < 0;
}

static void insertion_sort(pqz_run *runs, size_t count) {
    for (size_t i = 1; i < count; i++) {
        pqz_run run = runs[i];
        size_t at = i;
        for (; at && precedes(&run, &runs[at - 1]); at--)
            runs[at] = runs[at - 1];
        runs[at] = run;
    }
}

/* Groups the runs by one byte of their keys, and sets where each group ends. */
static void distribute(pqz_run *runs, size_t count, unsigned shift, size_t ends[256]) {
    size_t next[256];
    memset(ends, 0, sizeof next);
    for (size_t i = 0; i < count; i++)
        ends[runs[i].key >> shift & 0xff]++;
    for (size_t byte = 0, total = 0; byte < 256; byte++) {
        next[byte] = total;
        ends[byte] = total += ends[byte];
    }
    for (size_t byte = 0; byte < 256; byte++)
        while (next[byte] < ends[byte]) {
            pqz_run run = runs[next[byte]];
            for (size_t home; (home = run.key >> shift & 0xff) != byte;) {
                pqz_run displaced = runs[next[home]];
                runs[next[home]++] = run;
                run = displaced;
            }
            runs[next[byte]++] = run;
        }
}

/* Sorts runs whose keys agree in their first `depth` bytes. */
static void sort_from(pqz_run *runs, size_t count, size_t apex_len, size_t depth) {
    if (count < 2) return;
    if (depth % KEY_BYTES == 0) {
        bool keys_ended = depth && (runs[0].key & 0xffff) == 0;
        if (keys_ended) return;
        for (size_t i = 0; i < count; i++)
            runs[i].key = key_part(runs[i].owner, apex_len, depth);
    }
    if (count <= FEW_RUNS) {
        insertion_sort(runs, count);
        return;
    }
    size_t ends[256];
    distribute(runs, count, 8 * (KEY_BYTES - 1 - depth % KEY_BYTES), ends);
    for (size_t byte = 0, begin = 0; byte < 256; begin = ends[byte++])
        if (ends[byte] - begin > 1)
            sort_from(runs + begin, ends[byte] - begin, apex_len, depth + 1);
}

void pqz_runs_sort(pqz_run *runs, size_t count, const uint8_t *apex) {
    sort_from(runs, count, pqz_name_len(apex), 0);
}

static bool run_has(const pqz_run *run, uint16_t type) {
    pqz_staged record;
    for (const uint8_t *at = pqz_run_records(run), *data; pqz_run_next(&at, &record, &data);)
        if (record.type == type) return true;
    return false;
}

bool pqz_stage_has(const pqz_stage *stage, const uint8_t *name, uint16_t type) {
    size_t low = 0;
    for (size_t high = stage->run_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (pqz_name_compare(stage->runs[middle].owner, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < stage->run_count && pqz_name_equal(stage->runs[low].owner, name); low++)
        if (run_has(&stage->runs[low], type)) return true;
    return false;
}
