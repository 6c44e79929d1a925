#include "reader/build.h"

#include <pthread.h>
#include <stdlib.h>

#include "util/store.h"
#include "zone/image_format.h"

enum { BLOCK_RUNS = 1024, BLOCK_BYTES = 512 << 10, NODES_MAX = 1000000000 };

/* Each thread builds a block, and then waits for its turn to write it. */
typedef struct {
    pqz_reader *reader;
    pqz_store_writer *store;
    pqz_block *blocks; /* by thread */
    pqz_buf offsets;
    size_t written_runs;
    pthread_mutex_t lock;
    pthread_cond_t turn;
} builder;

static void drop_run(pqz_reader *reader, const pqz_run *run) {
    pqz_staged record;
    for (const uint8_t *at = pqz_run_records(run), *data; pqz_run_next(&at, &record, &data);) {
        reader->summary.out_of_zone++;
        pqz_warn(&reader->notes, record.position, PQZ_WARN_OUT_OF_ZONE,
                 "\"%s\" is outside the zone, so its %s record was dropped.",
                 pqz_show_name(run->owner).text, pqz_type_name(record.type).text);
    }
}

static void drop_out_of_zone(pqz_reader *reader) {
    pqz_stage *stage = &reader->stage;
    size_t kept = 0;
    for (size_t i = 0; i < stage->run_count; i++)
        if (pqz_name_within(stage->runs[i].owner, reader->naming.apex))
            stage->runs[kept++] = stage->runs[i];
        else
            drop_run(reader, &stage->runs[i]);
    stage->run_count = kept;
}

static void write_block(builder *b, const pqz_block *block) {
    uint64_t *offsets = (uint64_t *)block->offsets.data, start = pqz_store_offset(b->store);
    for (size_t i = 0; i < block->offsets.len / sizeof *offsets; i++)
        offsets[i] += start;
    pqz_buf_add(&b->offsets, offsets, block->offsets.len);
    pqz_store_write(b->store, block->nodes.data, block->nodes.len);
}

/* Builds the nodes of a range of runs, and writes them once all earlier ranges are written. */
static pqz_status add_block(void *user, unsigned thread, size_t begin, size_t end) {
    builder *b = user;
    pqz_block *block = &b->blocks[thread];
    if (!block->counts)
        *block = (pqz_block){.reader = b->reader,
                             .rules = {.reader = b->reader},
                             .counts = pqz_alloc(1, sizeof *block->counts)};
    pqz_status status = pqz_block_build(block, begin, end);
    pthread_mutex_lock(&b->lock);
    while (b->written_runs != begin)
        pthread_cond_wait(&b->turn, &b->lock);
    write_block(b, block);
    b->written_runs = end;
    bool too_many = b->offsets.len / sizeof(uint64_t) > NODES_MAX;
    pthread_cond_broadcast(&b->turn);
    pthread_mutex_unlock(&b->lock);
    if (!too_many) return status;
    return pqz_refuse_at(PQZ_EINPUT, &b->reader->notes, 0, "Use a part of the zone.",
                         "The zone has more names than the limit of %d.", NODES_MAX);
}

/* How many runs make a block. There are fewer where signatures are large, so that a block's memory
 * does not grow with them. */
static size_t block_runs(const pqz_stage *stage) {
    uint64_t fitting = (uint64_t)BLOCK_BYTES * stage->run_count / (stage->spilled_bytes + 1);
    return PQZ_MIN(fitting + 1, BLOCK_RUNS);
}

/* Writes every node, on all threads, and reports the earliest fault that the rules found. */
static pqz_status add_nodes(builder *b) {
    b->blocks = pqz_alloc_per_thread(sizeof *b->blocks);
    pqz_status status = pqz_parallel_for("sort", b->reader->stage.run_count,
                                         block_runs(&b->reader->stage), add_block, b);
    const pqz_rules *earliest = NULL;
    for (pqz_block *block = b->blocks; block < b->blocks + pqz_threads(); block++) {
        if (block->counts) pqz_counts_add(&b->reader->summary.counts, block->counts);
        uint32_t position = block->rules.fault_position;
        if (position && (!earliest || position < earliest->fault_position))
            earliest = &block->rules;
        pqz_block_free(block);
    }
    if (status == PQZ_OK && earliest)
        status = pqz_refuse_at(PQZ_EINPUT, &b->reader->notes, earliest->fault_position,
                               earliest->remedy, "%s", earliest->cause);
    free(b->blocks);
    return status;
}

/* Writes what follows the nodes: their offsets, the summary and the footer. */
static void write_trailer(builder *b) {
    pqz_reader *reader = b->reader;
    pqz_image_footer footer = {.node_count = b->offsets.len / sizeof(uint64_t),
                               .text_bytes = reader->summary.counts.text_bytes,
                               .wire_bytes = reader->summary.counts.wire_bytes,
                               .keeps_dnssec = reader->options->keep_dnssec};
    pqz_buf_add(&b->offsets, &(uint64_t){pqz_store_offset(b->store)}, sizeof(uint64_t));
    pqz_store_align(b->store);
    footer.offsets_at = pqz_store_offset(b->store);
    pqz_store_write(b->store, b->offsets.data, b->offsets.len);

    pqz_buf json = {0};
    pqz_summary_warn(&reader->summary, &reader->notes);
    pqz_summary_json(&reader->summary, reader->naming.apex, &reader->notes, &json);
    footer.summary_len = json.len;
    pqz_store_write(b->store, json.data, json.len);
    pqz_buf_free(&json);
    pqz_store_align(b->store);
    pqz_store_write(b->store, &footer, sizeof footer);
}

pqz_status pqz_build_image(pqz_reader *reader, const char *image_path) {
    builder b = {
        .reader = reader, .lock = PTHREAD_MUTEX_INITIALIZER, .turn = PTHREAD_COND_INITIALIZER};
    PQZ_TRY(pqz_store_create(image_path, PQZ_IMAGE_KIND, &b.store));
    drop_out_of_zone(reader);
    pqz_runs_sort(reader->stage.runs, reader->stage.run_count, reader->naming.apex);
    pqz_status status = add_nodes(&b);
    if (status == PQZ_OK) write_trailer(&b);
    pqz_buf_free(&b.offsets);
    return pqz_store_finish(b.store, status);
}
