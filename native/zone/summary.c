#include "zone/summary.h"

#include <inttypes.h>
#include <stdlib.h>

#include "util/run.h"
#include "zone/encoding.h"

enum { RRSIG_SIGNER_AT = 18, DNSKEY_KEY_AT = 4, NSEC3_SALT_AT = 4, NSEC3_OPT_OUT = 1 };

void pqz_counts_add(pqz_counts *total, const pqz_counts *part) {
    total->records += part->records;
    total->rrsets += part->rrsets;
    total->names += part->names;
    total->delegations += part->delegations;
    total->secure_delegations += part->secure_delegations;
    total->duplicates += part->duplicates;
    total->text_bytes += part->text_bytes;
    total->wire_bytes += part->wire_bytes;
    for (size_t type = 0; type < PQZ_TYPE_COUNT; type++)
        if (part->kept[type]) total->kept[type] += part->kept[type];
}

void pqz_summary_note_dnssec(pqz_summary *summary, uint16_t type, pqz_bytes rdata) {
    pqz_signed_facts *facts = &summary->dnssec;
    const uint8_t *data = rdata.data;
    if (type == PQZ_TYPE_RRSIG) {
        uint64_t bytes = rdata.len - RRSIG_SIGNER_AT - pqz_name_len(data + RRSIG_SIGNER_AT);
        facts->signatures[data[2]].count++;
        facts->signatures[data[2]].max_bytes = PQZ_MAX(facts->signatures[data[2]].max_bytes, bytes);
    } else if (type == PQZ_TYPE_DNSKEY && facts->key_count < PQZ_LISTED_KEYS_MAX) {
        facts->keys[facts->key_count].number = data[3];
        facts->keys[facts->key_count].flags = pqz_get16(data);
        facts->keys[facts->key_count++].key_bytes = (uint16_t)(rdata.len - DNSKEY_KEY_AT);
    } else if (type == PQZ_TYPE_NSEC) {
        facts->nsec = true;
    } else if (type == PQZ_TYPE_NSEC3 || type == PQZ_TYPE_NSEC3PARAM) {
        if (!facts->nsec3 || type == PQZ_TYPE_NSEC3PARAM) {
            facts->iterations = pqz_get16(data + 2);
            memcpy(facts->salt, data + NSEC3_SALT_AT, 1u + data[NSEC3_SALT_AT]);
        }
        facts->nsec3 = true;
        facts->opt_out |= data[1] & NSEC3_OPT_OUT;
    } else {
        return;
    }
    facts->seen = true;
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
    for (uint32_t type = 0; type < PQZ_TYPE_COUNT; type++) {
        if (!pqz_type_is_dnssec((uint16_t)type) || !summary->dropped[type]) continue;
        if (total) pqz_buf_text(&list, ", ");
        pqz_buf_decimal(&list, summary->dropped[type]);
        pqz_buf_add8(&list, ' ');
        pqz_buf_text(&list, pqz_type_name((uint16_t)type).text);
        total += summary->dropped[type];
    }
    if (total)
        pqz_warn(notes, 0, PQZ_WARN_DNSSEC,
                 "%" PRIu64 " DNSSEC record%s dropped (%s), since the zone is signed afresh.",
                 total, total == 1 ? " was" : "s were", pqz_buf_string(&list));
    pqz_buf_free(&list);
}

static void type_members(pqz_json *json, const uint64_t counts[PQZ_TYPE_COUNT]) {
    for (uint32_t type = 0; type < PQZ_TYPE_COUNT; type++)
        if (counts[type]) pqz_json_uint(json, pqz_type_name((uint16_t)type).text, counts[type]);
}

static void denial_members(pqz_json *json, const pqz_signed_facts *facts) {
    const char *nsec3 = facts->opt_out ? "nsec3-optout" : "nsec3";
    pqz_json_string(json, "denial", facts->nsec3 ? nsec3 : facts->nsec ? "nsec" : NULL);
    pqz_buf salt = {0};
    pqz_hex_text(&salt, (pqz_bytes){facts->salt + 1, facts->salt[0]});
    pqz_json_string(json, "nsec3_salt", facts->nsec3 ? pqz_buf_string(&salt) : NULL);
    pqz_buf_free(&salt);
    pqz_json_uint_or_null(json, "nsec3_iterations", facts->iterations, facts->nsec3);
}

static void signed_json(pqz_json *json, const pqz_signed_facts *facts) {
    if (!facts->seen) {
        pqz_json_null(json, "signed");
        return;
    }
    pqz_json_object(json, "signed");
    pqz_json_array(json, "keys");
    for (size_t i = 0; i < facts->key_count; i++) {
        pqz_json_object(json, NULL);
        pqz_json_uint(json, "number", facts->keys[i].number);
        pqz_json_uint(json, "flags", facts->keys[i].flags);
        pqz_json_uint(json, "key_bytes", facts->keys[i].key_bytes);
        pqz_json_close(json);
    }
    pqz_json_close(json);
    pqz_json_array(json, "signatures");
    for (size_t number = 0; number < PQZ_COUNT(facts->signatures); number++) {
        if (!facts->signatures[number].count) continue;
        pqz_json_object(json, NULL);
        pqz_json_uint(json, "number", number);
        pqz_json_uint(json, "count", facts->signatures[number].count);
        pqz_json_uint(json, "max_bytes", facts->signatures[number].max_bytes);
        pqz_json_close(json);
    }
    pqz_json_close(json);
    denial_members(json, facts);
    pqz_json_close(json);
}

static void count_members(pqz_json *json, const pqz_summary *summary) {
    pqz_json_uint(json, "records", summary->counts.records);
    pqz_json_uint(json, "rrsets", summary->counts.rrsets);
    pqz_json_uint(json, "names", summary->counts.names);
    pqz_json_uint(json, "delegations", summary->counts.delegations);
    pqz_json_uint(json, "secure_delegations", summary->counts.secure_delegations);
    pqz_json_object(json, "types");
    type_members(json, summary->counts.kept);
    pqz_json_close(json);
    pqz_json_object(json, "dropped");
    type_members(json, summary->dropped);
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
    signed_json(&json, &summary->dnssec);
    pqz_json_end(&json);
    if (ferror(stream) || fclose(stream) != 0) pqz_out_of_memory();
    pqz_buf_add(out, text, len);
    free(text);
}
