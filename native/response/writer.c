/* Writes a response as a real message, within a size limit. */
#include <stdlib.h>

#include "response/encoder.h"

enum {
    /* The shortest record has the root as its owner and no RDATA. */
    RECORDS_MAX = PQZ_MESSAGE_MAX / (1 + PQZ_RECORD_FIXED_BYTES),
};

struct pqz_writer {
    pqz_rrset dnskeys;
    pqz_supply_fn supply;
    void *user;
    pqz_buf rrsigs;
    size_t room; /* the limit, less the OPT record */
    size_t count;
    pqz_record_span spans[RECORDS_MAX];
    pqz_encoder encoder;
    uint8_t wire[PQZ_ENCODER_BYTES];
};

pqz_writer *pqz_writer_new(pqz_rrset dnskeys, pqz_supply_fn supply, void *user) {
    pqz_writer *writer = pqz_alloc(1, sizeof *writer);
    writer->dnskeys = dnskeys;
    writer->supply = supply;
    writer->user = user;
    writer->encoder.out = writer->wire;
    return writer;
}

void pqz_writer_free(pqz_writer *writer) {
    if (writer) pqz_buf_free(&writer->rrsigs);
    free(writer);
}

static bool fits(const pqz_writer *writer) {
    return writer->encoder.len <= writer->room;
}

/* Adds the records in `rest`, and stops at the first one that does not fit. */
static void put_records(pqz_writer *writer, const pqz_item *item, uint16_t type, pqz_bytes rest) {
    pqz_encoder *encoder = &writer->encoder;
    for (pqz_bytes rdata; fits(writer) && pqz_rdata_next(&rest, &rdata);) {
        size_t start = encoder->len;
        pqz_encode_record(encoder, item, type, rdata);
        if (fits(writer))
            writer->spans[writer->count++] =
                (pqz_record_span){(uint16_t)start, (uint16_t)(encoder->len - start), item->section};
    }
}

static pqz_status put_item(pqz_writer *writer, const pqz_item *item) {
    pqz_signable source = pqz_source_signable(&item->source);
    if (source.rrset.type == PQZ_TYPE_DNSKEY && !source.rrset.count) source.rrset = writer->dnskeys;
    if (item->with_records) put_records(writer, item, source.rrset.type, source.rrset.records);
    if (!item->with_rrsigs || !fits(writer)) return PQZ_OK;
    writer->rrsigs.len = 0;
    PQZ_TRY(writer->supply(writer->user, &source, &writer->rrsigs));
    put_records(writer, item, PQZ_TYPE_RRSIG, pqz_buf_bytes(&writer->rrsigs));
    return PQZ_OK;
}

/* Adds every RRset that fits. If a required one does not, only the question is left. */
static pqz_status put_items(pqz_writer *writer, const pqz_response *response, pqz_message *out) {
    size_t question_end = writer->encoder.len;
    for (size_t i = 0; i < response->count && !out->truncated; i++) {
        size_t len = writer->encoder.len, count = writer->count;
        PQZ_TRY(put_item(writer, &response->items[i]));
        if (fits(writer)) continue;
        out->truncated = response->items[i].required;
        out->trimmed = !out->truncated;
        pqz_encode_rewind(&writer->encoder, out->truncated ? question_end : len);
        writer->count = out->truncated ? 0 : count;
    }
    return PQZ_OK;
}

static void put_opt(pqz_writer *writer, const pqz_response *response,
                    const pqz_envelope *envelope) {
    uint8_t *opt = writer->wire + writer->encoder.len;
    pqz_bytes options = response->options;
    opt[0] = 0;
    pqz_set16(opt + 1, PQZ_TYPE_OPT);
    pqz_set16(opt + 3, envelope->udp_size);
    pqz_set32(opt + 5, (response->question.dnssec_ok ? PQZ_EDNS_DO : 0) |
                           (envelope->compact_ok ? PQZ_EDNS_CO : 0));
    pqz_set16(opt + 9, options.len);
    if (options.len) memcpy(opt + PQZ_OPT_BYTES, options.data, options.len);
    writer->encoder.len += PQZ_OPT_BYTES + options.len;
}

static void put_header(pqz_writer *writer, const pqz_response *response,
                       const pqz_envelope *envelope, bool truncated) {
    size_t counts[] = {[PQZ_ADDITIONAL] = envelope->edns};
    for (size_t i = 0; i < writer->count; i++)
        counts[writer->spans[i].section]++;
    pqz_rcode rcode = response->nxname && !envelope->compact_ok ? PQZ_NOERROR : response->rcode;
    unsigned flags = PQZ_FLAG_QR | (envelope->query_flags & (PQZ_FLAG_RD | PQZ_FLAG_CD)) | rcode |
                     (response->authoritative ? PQZ_FLAG_AA : 0) | (truncated ? PQZ_FLAG_TC : 0);
    pqz_set16(writer->wire, envelope->id);
    pqz_set16(writer->wire + 2, flags);
    pqz_set16(writer->wire + 4, 1);
    for (size_t i = 0; i < PQZ_COUNT(counts); i++)
        pqz_set16(writer->wire + 6 + 2 * i, counts[i]);
}

pqz_status pqz_write(pqz_writer *writer, const pqz_response *response, const pqz_envelope *envelope,
                     pqz_message *out) {
    size_t opt_bytes = envelope->edns ? PQZ_OPT_BYTES + response->options.len : 0;
    writer->room = PQZ_MIN(envelope->limit, (size_t)PQZ_MESSAGE_MAX) - opt_bytes;
    writer->count = 0;
    *out = (pqz_message){.spans = writer->spans};
    pqz_encode_question(&writer->encoder, response);
    PQZ_TRY(put_items(writer, response, out));
    if (envelope->edns) put_opt(writer, response, envelope);
    put_header(writer, response, envelope, out->truncated);
    out->wire = (pqz_bytes){writer->wire, writer->encoder.len};
    out->count = writer->count;
    return PQZ_OK;
}
