/* Turns a block of sorted runs into nodes. */
#include <stdlib.h>

#include "reader/build.h"
#include "util/vector.h"
#include "zone/text.h"

enum { FEW_RECORDS = 12, PREFETCH_RUNS = 8 };

static int compare_records(const void *left, const void *right) {
    const pqz_record *a = left, *b = right;
    if (a->staged.type != b->staged.type) return a->staged.type - b->staged.type;
    return pqz_bytes_compare(pqz_record_rdata(a), pqz_record_rdata(b));
}

static void sort_records(pqz_record *records, size_t count) {
    if (count > FEW_RECORDS) {
        qsort(records, count, sizeof *records, compare_records);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        pqz_record record = records[i];
        size_t at = i;
        for (; at && compare_records(&record, &records[at - 1]) < 0; at--)
            records[at] = records[at - 1];
        records[at] = record;
    }
}

/* Reads back the records that were spilled to disk, and points them at their RDATA. */
static pqz_status fetch_spilled(pqz_block *b, pqz_record *records, size_t count, size_t bytes) {
    uint8_t *room = pqz_buf_room(&b->spilled, bytes);
    for (pqz_record *record = records; record < records + count; record++) {
        if (!pqz_staged_is_spilled(&record->staged)) continue;
        PQZ_TRY(pqz_stage_unspill(&b->reader->stage, record->rdata, record->staged.len, room));
        record->rdata = room;
        room += record->staged.len;
    }
    return PQZ_OK;
}

/* Fills b->records with the records of one name's runs, sorted. */
static pqz_status gather(pqz_block *b, const pqz_run *runs, size_t run_count) {
    size_t spilled_bytes = 0;
    b->records.len = 0;
    for (size_t i = 0; i < run_count; i++) {
        pqz_record record = {0};
        const uint8_t *at = pqz_run_records(&runs[i]);
        while (pqz_run_next(&at, &record.staged, &record.rdata)) {
            if (!record.run_position) record.run_position = record.staged.position;
            if (record.staged.ttl == PQZ_TTL_FROM_SOA)
                record.staged.ttl = b->reader->summary.soa.minimum;
            if (pqz_staged_is_spilled(&record.staged)) spilled_bytes += record.staged.len;
            pqz_buf_add(&b->records, &record, sizeof record);
        }
    }
    pqz_record *records = (pqz_record *)b->records.data;
    size_t count = b->records.len / sizeof *records;
    if (spilled_bytes) PQZ_TRY(fetch_spilled(b, records, count, spilled_bytes));
    sort_records(records, count);
    return PQZ_OK;
}

/* Fills b->groups from b->records, and returns how many there are. */
static size_t group_by_type(pqz_block *b) {
    const pqz_record *records = (const pqz_record *)b->records.data;
    pqz_group *group = NULL;
    b->groups.len = 0;
    for (size_t i = 0; i < b->records.len / sizeof *records; i++) {
        if (!group || group->type != records[i].staged.type) {
            group = (pqz_group *)pqz_buf_extend(&b->groups, sizeof *group);
            *group = (pqz_group){records[i].staged.type, UINT32_MAX, .records = &records[i]};
        }
        group->position = PQZ_MIN(group->position, records[i].staged.position);
        group->distinct += !pqz_group_repeats(group, group->count++);
    }
    return b->groups.len / sizeof *group;
}

static void begin_node(pqz_block *b, const uint8_t *name, size_t name_len, uint8_t flags,
                       size_t rrsets) {
    uint64_t offset = b->nodes.len;
    pqz_buf_add(&b->offsets, &offset, sizeof offset);
    uint8_t *at = pqz_buf_extend(&b->nodes, 4 + name_len);
    at[0] = flags;
    at[1] = (uint8_t)name_len;
    pqz_set16(at + 2, rrsets);
    pqz_copy_short(at + 4, name, name_len);
}

static void add_rrset(pqz_block *b, const uint8_t *name, uint8_t flags, const pqz_group *group) {
    pqz_rrset rrset = {.type = group->type,
                       .ttl = pqz_rules_ttl(&b->rules, name, group),
                       .count = (uint32_t)group->distinct};
    pqz_buf *out = &b->nodes;
    pqz_buf_add16(out, rrset.type);
    pqz_buf_add32(out, rrset.ttl);
    pqz_buf_add32(out, rrset.count);
    pqz_buf_add32(out, 0);
    size_t start = out->len;
    for (size_t i = 0; i < group->count; i++) {
        if (group->distinct < group->count && pqz_group_repeats(group, i)) continue;
        pqz_buf_add16(out, group->records[i].staged.len);
        pqz_buf_add(out, group->records[i].rdata, group->records[i].staged.len);
    }
    rrset.records = (pqz_bytes){out->data + start, out->len - start};
    pqz_set32(out->data + start - 4, (uint32_t)rrset.records.len);

    pqz_counts *counts = b->counts;
    if (rrset.type == PQZ_TYPE_SOA && !b->previous) b->reader->summary.soa.ttl = rrset.ttl;
    if (pqz_is_authoritative(flags, rrset.type) && !pqz_type_is_dnssec(rrset.type))
        counts->largest_signed_ttl = PQZ_MAX(counts->largest_signed_ttl, rrset.ttl);
    counts->rrsets++;
    counts->records += group->distinct;
    pqz_count_type(&counts->kept, rrset.type, group->distinct);
    counts->duplicates += group->count - group->distinct;
    counts->wire_bytes +=
        rrset.records.len + group->distinct * (name[-1] + PQZ_RECORD_FIXED_BYTES - 2);
    b->text.len = 0;
    pqz_rrset_text(&b->text, name, &rrset);
    counts->text_bytes += b->text.len;
}

/* Adds the ancestors that no earlier name has brought, from the top down. */
static void add_empty_non_terminals(pqz_block *b, const uint8_t *name) {
    const uint8_t *missing[PQZ_LABELS_MAX], *end = name + name[-1];
    size_t count = 0, apex_len = b->reader->stage.runs[0].owner[-1];
    for (const uint8_t *above = pqz_name_parent(name);
         (size_t)(end - above) > apex_len && !pqz_name_within(b->previous, above);
         above = pqz_name_parent(above))
        missing[count++] = above;
    while (count--)
        begin_node(b, missing[count], (size_t)(end - missing[count]),
                   b->occluder ? PQZ_NODE_OCCLUDED : 0, 0);
}

/* Works out a node's flags, and remembers whether it occludes the names that follow it. */
static uint8_t choose_flags(pqz_block *b, const uint8_t *name, const pqz_group *groups,
                            size_t count) {
    bool ns = false, ds = false, dname = false, nsec3 = false, apex = !b->previous;
    for (size_t i = 0; i < count; i++) {
        ns |= groups[i].type == PQZ_TYPE_NS;
        ds |= groups[i].type == PQZ_TYPE_DS;
        dname |= groups[i].type == PQZ_TYPE_DNAME;
        nsec3 |= groups[i].type == PQZ_TYPE_NSEC3;
    }
    if (b->occluder && b->occluder_flags == PQZ_NODE_DNAME) {
        /* The chain is exempt from a DNAME at the apex (RFC 5155 §10.2). */
        if (nsec3 && pqz_name_equal(b->occluder, b->reader->naming.apex)) return 0;
        pqz_warn(&b->reader->notes, groups[0].position, PQZ_WARN_BELOW_DNAME,
                 "\"%s\" is below a DNAME, so it is never served. NSD and Knot refuse such a zone.",
                 pqz_show_name(name).text);
    }
    if (b->occluder) return PQZ_NODE_OCCLUDED;
    uint8_t flags = dname ? PQZ_NODE_DNAME : 0;
    if (ns && !apex) {
        flags = PQZ_NODE_CUT | (ds ? PQZ_NODE_SECURE : 0);
        b->counts->delegations++;
        b->counts->secure_delegations += ds;
    }
    b->occluder = flags ? name : NULL;
    b->occluder_flags = flags;
    return flags;
}

static bool is_below(const uint8_t *name, const uint8_t *ancestor) {
    return pqz_name_within(pqz_name_parent(name), ancestor);
}

/* Adds the node of one name, after any empty non-terminals above it. */
static pqz_status add_name(pqz_block *b, const pqz_run *runs, size_t run_count) {
    const uint8_t *name = runs->owner;
    PQZ_TRY(gather(b, runs, run_count));
    size_t count = group_by_type(b);
    pqz_group *groups = (pqz_group *)b->groups.data;
    count = pqz_rules_check(&b->rules, name, !b->previous, groups, count);

    if (b->occluder && !is_below(name, b->occluder)) b->occluder = NULL;
    if (b->previous) add_empty_non_terminals(b, name);
    uint8_t flags = choose_flags(b, name, groups, count);
    begin_node(b, name, name[-1], flags, count);
    for (size_t i = 0; i < count; i++)
        add_rrset(b, name, flags, &groups[i]);
    b->counts->names++;
    b->previous = name;
    return PQZ_OK;
}

static bool same_owner(const pqz_run *a, const pqz_run *b) {
    return a->owner[-1] == b->owner[-1] && memcmp(a->owner, b->owner, a->owner[-1]) == 0;
}

/* Finds the highest delegation or DNAME above a name, as if every earlier name had been added.
 * Ancestors that it shares with this thread's last name have been looked at already. */
static void find_occluder(pqz_block *b, const uint8_t *name) {
    if (b->occluder && is_below(name, b->occluder)) return;
    const pqz_stage *stage = &b->reader->stage;
    size_t apex_len = stage->runs[0].owner[-1];
    b->occluder = NULL;
    while (pqz_name_len(name) > apex_len) {
        name = pqz_name_parent(name);
        if (b->previous && pqz_name_within(b->previous, name)) return;
        bool cut = pqz_name_len(name) > apex_len && pqz_stage_has(stage, name, PQZ_TYPE_NS);
        if (!cut && !pqz_stage_has(stage, name, PQZ_TYPE_DNAME)) continue;
        b->occluder = name;
        b->occluder_flags = cut ? PQZ_NODE_CUT : PQZ_NODE_DNAME;
    }
}

pqz_status pqz_block_build(pqz_block *b, size_t begin, size_t end) {
    const pqz_run *runs = b->reader->stage.runs;
    size_t count = b->reader->stage.run_count;
    b->nodes.len = b->offsets.len = 0;
    while (begin && begin < end && same_owner(&runs[begin - 1], &runs[begin]))
        begin++;
    if (begin == end) return PQZ_OK;
    find_occluder(b, runs[begin].owner);
    b->previous = begin ? runs[begin - 1].owner : NULL;
    for (size_t next; begin < end; begin = next) {
        /* Sorted runs lie all over memory, so later ones are fetched ahead. */
        for (size_t line = 0; line < 3 && begin + PREFETCH_RUNS < count; line++)
            __builtin_prefetch(runs[begin + PREFETCH_RUNS].owner - 1 + 64 * line);
        next = begin + 1;
        while (next < count && same_owner(&runs[begin], &runs[next]))
            next++;
        PQZ_TRY(add_name(b, runs + begin, next - begin));
    }
    return PQZ_OK;
}

void pqz_block_free(pqz_block *b) {
    pqz_buf *buffers[] = {&b->nodes, &b->offsets, &b->records, &b->groups, &b->spilled, &b->text};
    for (size_t i = 0; i < PQZ_COUNT(buffers); i++)
        pqz_buf_free(buffers[i]);
    free(b->counts);
}
