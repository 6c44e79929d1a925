/* The rules that a zone's RRsets must keep for name servers to load it. */
#include <stdarg.h>

#include "reader/build.h"

enum { RRSET_RECORDS_MAX = 65535 };

/* Remembers a fault, unless one earlier in the file is known already. */
PQZ_PRINTF(4)
static void fault(pqz_rules *rules, uint32_t position, const char *remedy, const char *cause, ...) {
    if (rules->fault_position && rules->fault_position <= position) return;
    rules->fault_position = position;
    rules->remedy = remedy;
    va_list arguments;
    va_start(arguments, cause);
    vsnprintf(rules->cause, sizeof rules->cause, cause, arguments);
    va_end(arguments);
}

static uint32_t line_of(const pqz_rules *rules, uint32_t position) {
    return pqz_notes_line(&rules->reader->notes, position);
}

static const pqz_record *earliest_of(const pqz_group *group) {
    const pqz_record *record = group->records;
    while (record->staged.position != group->position)
        record++;
    return record;
}

/* Checks that a type of which a name may have only one record has no second one. */
static void check_single(pqz_rules *rules, const uint8_t *name, const pqz_group *group) {
    if (group->distinct == 1) return;
    pqz_bytes first = pqz_record_rdata(earliest_of(group));
    uint32_t second = UINT32_MAX;
    for (size_t i = 0; i < group->count; i++)
        if (!pqz_bytes_equal(pqz_record_rdata(&group->records[i]), first))
            second = PQZ_MIN(second, group->records[i].staged.position);
    fault(rules, second,
          group->type == PQZ_TYPE_SOA ? "Keep one. If this is an IXFR, transfer with AXFR instead."
                                      : "Keep only one.",
          "\"%s\" has a second %s record, which differs from the one on line %u.",
          pqz_show_name(name).text, pqz_type_name(group->type).text,
          line_of(rules, group->position));
}

/* Whether this type may share a name with a CNAME (RFC 2181 §10.1, RFC 4035 §2.5). */
static bool may_join_cname(uint16_t type) {
    return type == PQZ_TYPE_CNAME || type == PQZ_TYPE_RRSIG || type == PQZ_TYPE_NSEC ||
           type == PQZ_TYPE_KEY || type == PQZ_TYPE_SIG || type == PQZ_TYPE_NXT;
}

static void check_cname(pqz_rules *rules, const uint8_t *name, bool apex, const pqz_group *cname,
                        const pqz_group *other) {
    if (may_join_cname(other->type)) return;
    fault(rules, PQZ_MAX(cname->position, other->position),
          apex ? "The zone's own name cannot be a CNAME: use A and AAAA records there."
               : "A CNAME must be alone at its name: remove one of them.",
          "\"%s\" has both a CNAME (line %u) and other data (%s, line %u).",
          pqz_show_name(name).text, line_of(rules, cname->position),
          pqz_type_name(other->type).text, line_of(rules, other->position));
}

static bool has_address(const pqz_stage *stage, const uint8_t *name) {
    return pqz_stage_has(stage, name, PQZ_TYPE_A) || pqz_stage_has(stage, name, PQZ_TYPE_AAAA);
}

static void check_apex_ns(pqz_rules *rules, const uint8_t *apex, const pqz_group *ns) {
    pqz_notes *notes = &rules->reader->notes;
    if (!ns) {
        pqz_warn(notes, 0, PQZ_WARN_APEX_NS,
                 "The zone has no NS record at its own name. Name servers need one to load it.");
        return;
    }
    for (size_t i = 0; i < ns->count; i++) {
        const uint8_t *server = ns->records[i].rdata;
        if (!pqz_group_repeats(ns, i) && pqz_name_within(server, apex) &&
            !has_address(&rules->reader->stage, server))
            pqz_warn(notes, ns->records[i].staged.position, PQZ_WARN_APEX_NS,
                     "The name server \"%s\" is in the zone but has no A or AAAA record, without "
                     "which BIND may not load the zone.",
                     pqz_show_name(server).text);
    }
}

static void check_group(pqz_rules *rules, const uint8_t *name, bool apex, const pqz_group *group) {
    if (group->distinct > RRSET_RECORDS_MAX)
        fault(rules, group->position, "Spread them over several names.",
              "\"%s\" has %zu %s records; the limit for an RRset is %d.", pqz_show_name(name).text,
              group->distinct, pqz_type_name(group->type).text, RRSET_RECORDS_MAX);
    if (group->type == PQZ_TYPE_SOA && !apex)
        fault(rules, group->position, "Give each zone in a file of its own.",
              "There is an SOA record at \"%s\", which is not the top of the zone \"%s\".",
              pqz_show_name(name).text, pqz_show_name(rules->reader->naming.apex).text);
    if (group->type == PQZ_TYPE_SOA || group->type == PQZ_TYPE_CNAME ||
        group->type == PQZ_TYPE_DNAME)
        check_single(rules, name, group);
    if (group->type == PQZ_TYPE_NS && pqz_name_is_wildcard(name))
        fault(rules, group->position, "Delegate each name by itself.",
              "The wildcard \"%s\" has an NS record, which has no defined meaning (RFC 4592).",
              pqz_show_name(name).text);
}

size_t pqz_rules_check(pqz_rules *rules, const uint8_t *name, bool apex, pqz_group *groups,
                       size_t count) {
    pqz_group *ns = NULL, *ds = NULL, *cname = NULL, *end = groups + count;
    for (pqz_group *group = groups; group < end; group++) {
        check_group(rules, name, apex, group);
        if (group->type == PQZ_TYPE_NS) ns = group;
        if (group->type == PQZ_TYPE_DS) ds = group;
        if (group->type == PQZ_TYPE_CNAME) cname = group;
    }
    for (size_t i = 0; cname && i < count; i++)
        check_cname(rules, name, apex, cname, &groups[i]);
    if (apex) check_apex_ns(rules, name, ns);
    if (!ds || (ns && !apex)) return count;

    pqz_notes *notes = &rules->reader->notes;
    if (!apex) {
        pqz_warn(notes, ds->position, PQZ_WARN_STRAY_DS,
                 "\"%s\" has a DS record but no NS record, so it is not a delegation. BIND would "
                 "refuse to sign the zone.",
                 pqz_show_name(name).text);
        return count;
    }
    pqz_warn(notes, ds->position, PQZ_WARN_STRAY_DS,
             "A zone's own DS record belongs in its parent zone, so it was dropped.");
    pqz_count_type(&rules->reader->summary.dropped, PQZ_TYPE_DS, ds->count);
    memmove(ds, ds + 1, (size_t)(end - ds - 1) * sizeof *ds);
    return count - 1;
}

/* The record whose TTL BIND would give the RRset: the first one in the last run of its owner that
 * has this type. */
static const pqz_record *deciding_record(const pqz_group *group) {
    const pqz_record *best = group->records;
    for (const pqz_record *record = best; record < group->records + group->count; record++)
        if (record->run_position > best->run_position ||
            (record->run_position == best->run_position &&
             record->staged.position < best->staged.position))
            best = record;
    return best;
}

uint32_t pqz_rules_ttl(pqz_rules *rules, const uint8_t *name, const pqz_group *group) {
    uint32_t first = earliest_of(group)->staged.ttl;
    const pqz_staged *other = NULL;
    for (size_t i = 0; i < group->count; i++) {
        const pqz_staged *record = &group->records[i].staged;
        if (record->ttl != first && (!other || record->position < other->position)) other = record;
    }
    /* Each RRSIG has the TTL of the RRset that it covers (RFC 4034 §3). */
    if (!other || group->type == PQZ_TYPE_RRSIG) return first;
    uint32_t ttl = deciding_record(group)->staged.ttl;
    pqz_warn(&rules->reader->notes, other->position, PQZ_WARN_MIXED_TTLS,
             "The %s records of \"%s\" have different TTLs (%u and %u). All were given %u, as BIND "
             "would.",
             pqz_type_name(group->type).text, pqz_show_name(name).text, first, other->ttl, ttl);
    return ttl;
}
