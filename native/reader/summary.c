#include "reader/summary.h"

#include <inttypes.h>
#include <stdlib.h>

#include "reader/stage.h"
#include "util/run.h"

void pqz_counts_add(pqz_counts *total, const pqz_counts *part) {
    total->records += part->records;
    total->rrsets += part->rrsets;
    total->names += part->names;
    total->delegations += part->delegations;
    total->secure_delegations += part->secure_delegations;
    total->duplicates += part->duplicates;
    total->text_bytes += part->text_bytes;
    total->wire_bytes += part->wire_bytes;
    total->largest_signed_ttl = PQZ_MAX(total->largest_signed_ttl, part->largest_signed_ttl);
    for (uint32_t type = 0; type < part->kept.end; type++)
        if (part->kept.of[type]) pqz_count_type(&total->kept, (uint16_t)type, part->kept.of[type]);
}

void pqz_summary_drop_pseudo(pqz_summary *summary, const char *word) {
    size_t i = 0;
    while (summary->pseudo[i].word && summary->pseudo[i].word != word)
        i++;
    summary->pseudo[i].word = word;
    summary->pseudo[i].count++;
}

void pqz_summary_warn(const pqz_summary *summary, pqz_notes *notes) {
    pqz_buf list = {0};
    uint64_t total = 0;
    for (uint32_t type = 0; type < summary->dropped.end; type++) {
        if (!pqz_type_is_dnssec((uint16_t)type) || !summary->dropped.of[type]) continue;
        if (total) pqz_buf_text(&list, ", ");
        pqz_buf_decimal(&list, summary->dropped.of[type]);
        pqz_buf_add8(&list, ' ');
        pqz_buf_text(&list, pqz_type_name((uint16_t)type).text);
        total += summary->dropped.of[type];
    }
    if (total)
        pqz_warn(notes, 0, PQZ_WARN_DNSSEC,
                 "%" PRIu64 " DNSSEC record%s dropped (%s), since the zone is signed afresh.",
                 total, total == 1 ? " was" : "s were", pqz_buf_string(&list));
    pqz_buf_free(&list);
}

static void type_members(pqz_json *json, const pqz_type_counts *counts) {
    for (uint32_t type = 0; type < counts->end; type++)
        if (counts->of[type])
            pqz_json_uint(json, pqz_type_name((uint16_t)type).text, counts->of[type]);
}

/* The TTLs that a rollover has to wait for. `sign` gives a new DNSKEY RRset the SOA's TTL. */
static void ttls_json(pqz_json *json, const pqz_summary *summary, const uint8_t *apex) {
    const pqz_soa_facts *soa = &summary->soa;
    const pqz_key_record *key = pqz_signed_facts_dnskey(&summary->dnssec, apex);
    uint32_t dnskey_ttl = key ? key->ttl : soa->ttl;
    pqz_json_object(json, "ttls");
    pqz_json_uint(json, "soa", soa->ttl);
    pqz_json_uint(json, "negative", PQZ_MIN(soa->ttl, soa->minimum));
    pqz_json_uint(json, "largest",
                  PQZ_MAX(summary->counts.largest_signed_ttl, summary->dnssec.largest_ttl));
    pqz_json_uint(json, "dnskey", dnskey_ttl == PQZ_TTL_FROM_SOA ? soa->minimum : dnskey_ttl);
    pqz_json_close(json);
}

static void count_members(pqz_json *json, const pqz_summary *summary) {
    pqz_json_uint(json, "records", summary->counts.records);
    pqz_json_uint(json, "rrsets", summary->counts.rrsets);
    pqz_json_uint(json, "names", summary->counts.names);
    pqz_json_uint(json, "delegations", summary->counts.delegations);
    pqz_json_uint(json, "secure_delegations", summary->counts.secure_delegations);
    pqz_json_object(json, "types");
    type_members(json, &summary->counts.kept);
    pqz_json_close(json);
    pqz_json_object(json, "dropped");
    type_members(json, &summary->dropped);
    for (size_t i = 0; summary->pseudo[i].word; i++)
        pqz_json_uint(json, summary->pseudo[i].word, summary->pseudo[i].count);
    pqz_json_close(json);
    pqz_json_uint(json, "duplicates", summary->counts.duplicates);
    pqz_json_uint(json, "out_of_zone", summary->out_of_zone);
}

void pqz_summary_json(const pqz_summary *summary, const uint8_t *apex, const pqz_notes *notes,
                      pqz_buf *out) {
    char *text;
    size_t len;
    FILE *stream = open_memstream(&text, &len);
    if (!stream) pqz_out_of_memory();
    pqz_json json = pqz_json_begin(stream);
    pqz_buf origin = {0};
    pqz_name_text(&origin, apex);
    pqz_json_string(&json, "origin", pqz_buf_string(&origin));
    pqz_buf_free(&origin);
    count_members(&json, summary);
    pqz_warnings_json(notes, &json);
    pqz_json_uint(&json, "input_bytes", summary->input_bytes);
    pqz_json_uint(&json, "text_bytes", summary->counts.text_bytes);
    pqz_json_uint(&json, "wire_bytes", summary->counts.wire_bytes);
    pqz_json_double(&json, "read_seconds", pqz_now_seconds() - summary->started_seconds);
    pqz_json_uint(&json, "peak_rss_bytes", pqz_peak_rss_bytes());
    pqz_json_uint(&json, "serial", summary->soa.serial);
    ttls_json(&json, summary, apex);
    pqz_signed_facts_json(&summary->dnssec, apex, &json);
    pqz_json_end(&json);
    if (ferror(stream) || fclose(stream) != 0) pqz_out_of_memory();
    pqz_buf_add(out, text, len);
    free(text);
}
