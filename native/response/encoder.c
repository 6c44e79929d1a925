#include "response/encoder.h"

enum { TYPE_MB = 7, TYPE_MG = 8, TYPE_MR = 9, TYPE_MINFO = 14, POINTER = 0xc000 };

/* Where RDATA has names that may be compressed. RFC 3597 §4 closed this list. */
static const struct {
    uint8_t skip_bytes, names;
} compressed[PQZ_TYPE_MX + 1] = {
    [PQZ_TYPE_NS] = {0, 1},  [PQZ_TYPE_CNAME] = {0, 1}, [PQZ_TYPE_SOA] = {0, 2},
    [TYPE_MB] = {0, 1},      [TYPE_MG] = {0, 1},        [TYPE_MR] = {0, 1},
    [PQZ_TYPE_PTR] = {0, 1}, [TYPE_MINFO] = {0, 2},     [PQZ_TYPE_MX] = {2, 1},
};

static void put(pqz_encoder *encoder, const uint8_t *data, size_t len) {
    if (encoder->out && len) memcpy(encoder->out + encoder->len, data, len);
    encoder->len += len;
}

static void put16(pqz_encoder *encoder, size_t value) {
    if (encoder->out) pqz_set16(encoder->out + encoder->len, value);
    encoder->len += 2;
}

/* Notes that the name ending `name` starts at `offset`, so that later names can point to it. */
static void remember(pqz_encoder *encoder, const uint8_t *name, size_t len, size_t offset) {
    if (offset > PQZ_POINTER_MAX) return;
    encoder->suffixes[encoder->suffix_count] =
        (pqz_suffix){name, (uint16_t)offset, encoder->latest[len], (uint8_t)len};
    encoder->latest[len] = ++encoder->suffix_count;
}

/* Finds this name ending among those already in the message, or returns NULL. */
static const pqz_suffix *recall(const pqz_encoder *encoder, const uint8_t *name, size_t len) {
    for (uint16_t at = encoder->latest[len]; at;) {
        const pqz_suffix *suffix = &encoder->suffixes[at - 1];
        if (suffix->name == name || memcmp(suffix->name, name, len) == 0) return suffix;
        at = suffix->earlier;
    }
    return NULL;
}

/* Adds a name, compressed except for its first `literal_bytes`. Returns the end of `name`. */
static const uint8_t *put_name(pqz_encoder *encoder, const uint8_t *name, size_t literal_bytes) {
    const uint8_t *end = name + pqz_name_len(name), *literal_end = name + literal_bytes;
    for (; *name; name = pqz_name_parent(name)) {
        size_t len = (size_t)(end - name);
        const pqz_suffix *suffix = name < literal_end ? NULL : recall(encoder, name, len);
        if (suffix) {
            put16(encoder, POINTER | suffix->offset);
            return end;
        }
        remember(encoder, name, len, encoder->len);
        put(encoder, name, *name + 1u);
    }
    put(encoder, name, 1);
    return end;
}

void pqz_encode_rewind(pqz_encoder *encoder, size_t len) {
    for (; encoder->suffix_count; encoder->suffix_count--) {
        const pqz_suffix *last = &encoder->suffixes[encoder->suffix_count - 1];
        if (last->offset < len) break;
        encoder->latest[last->len] = last->earlier;
    }
    encoder->len = len;
}

void pqz_encode_question(pqz_encoder *encoder, const pqz_response *response) {
    pqz_encode_rewind(encoder, PQZ_HEADER_BYTES);
    const uint8_t *qname = response->qname;
    size_t len = pqz_name_len(qname);
    for (size_t at = 0; qname[at]; at += qname[at] + 1u)
        remember(encoder, qname + at, len - at, PQZ_HEADER_BYTES + at);
    put(encoder, response->question.name, len);
    put16(encoder, response->question.type);
    put16(encoder, PQZ_CLASS_IN);
}

/* Adds RDATA, with those of its names compressed that may be. */
static void put_rdata(pqz_encoder *encoder, uint16_t type, pqz_bytes rdata, size_t literal_bytes) {
    if (type < PQZ_COUNT(compressed) && compressed[type].names) {
        const uint8_t *at = rdata.data + compressed[type].skip_bytes;
        put(encoder, rdata.data, compressed[type].skip_bytes);
        for (unsigned i = 0; i < compressed[type].names; i++)
            at = put_name(encoder, at, literal_bytes);
        rdata = (pqz_bytes){at, rdata.len - (size_t)(at - rdata.data)};
    }
    put(encoder, rdata.data, rdata.len);
}

void pqz_encode_record(pqz_encoder *encoder, const pqz_item *item, uint16_t type, pqz_bytes rdata) {
    put_name(encoder, item->owner, item->owner_literal);
    size_t fixed = encoder->len, start = fixed + PQZ_RECORD_FIXED_BYTES;
    encoder->len = start;
    put_rdata(encoder, type, rdata, item->target_literal);
    if (!encoder->out) return;
    pqz_set16(encoder->out + fixed, type);
    pqz_set16(encoder->out + fixed + 2, PQZ_CLASS_IN);
    pqz_set32(encoder->out + fixed + 4, item->ttl);
    pqz_set16(encoder->out + fixed + 8, encoder->len - start);
}
