#include "lab/wire.h"

enum { POINTER = 0xc0, POINTER_OFFSET = 0x3fff };

static const uint8_t *take(pqz_bytes *rest, size_t len) {
    if (rest->len < len) return NULL;
    const uint8_t *at = rest->data;
    *rest = (pqz_bytes){at + len, rest->len - len};
    return at;
}

static bool skip_name(pqz_bytes *rest) {
    for (size_t len = 0; len < PQZ_NAME_MAX;) {
        const uint8_t *label = take(rest, 1);
        if (!label) return false;
        if (!*label) return true;
        if (*label >= POINTER) return take(rest, 1) != NULL;
        if (*label > PQZ_LABEL_MAX || !take(rest, *label)) return false;
        len += *label + 1u;
    }
    return false;
}

bool pqz_take_header(pqz_bytes *rest, pqz_header *out) {
    const uint8_t *at = take(rest, PQZ_HEADER_BYTES);
    if (!at) return false;
    *out = (pqz_header){pqz_get16(at),
                        pqz_get16(at + 2),
                        pqz_get16(at + 4),
                        {pqz_get16(at + 6), pqz_get16(at + 8), pqz_get16(at + 10)}};
    return true;
}

bool pqz_take_question(pqz_bytes *rest, pqz_bytes *out) {
    size_t name_len = pqz_name_check(*rest);
    out->len = name_len + PQZ_QUESTION_FIXED_BYTES;
    return name_len && (out->data = take(rest, out->len));
}

bool pqz_take_record(pqz_bytes *rest, pqz_record *out) {
    pqz_bytes start = *rest;
    const uint8_t *fixed = skip_name(rest) ? take(rest, PQZ_RECORD_FIXED_BYTES) : NULL;
    if (!fixed || !take(rest, pqz_get16(fixed + 8))) return false;
    *out = (pqz_record){.whole = {start.data, start.len - rest->len},
                        .rdata = {fixed + PQZ_RECORD_FIXED_BYTES, pqz_get16(fixed + 8)},
                        .type = pqz_get16(fixed),
                        .class = pqz_get16(fixed + 2),
                        .ttl = pqz_get32(fixed + 4)};
    return true;
}

bool pqz_at_rrfrag(pqz_bytes rest) {
    return rest.len >= 3 && !rest.data[0] && pqz_get16(rest.data + 1) == PQZ_TYPE_RRFRAG;
}

bool pqz_take_rrfrag(pqz_bytes *rest, bool with_data, pqz_rrfrag *out) {
    const uint8_t *at = pqz_at_rrfrag(*rest) ? take(rest, PQZ_RRFRAG_BYTES) : NULL;
    if (!at) return false;
    *out = (pqz_rrfrag){.len = pqz_get16(at + 3),
                        .offset = pqz_get32(at + 5),
                        .size = pqz_get32(at + 9),
                        .id = pqz_get16(at + 13)};
    return !with_data || (out->data = take(rest, out->len));
}

bool pqz_take_name(pqz_bytes message, pqz_bytes *rest, pqz_buf *out) {
    pqz_bytes from = *rest;
    if (!skip_name(rest)) return false;
    uint8_t name[PQZ_NAME_MAX];
    size_t len = 0;
    /* Each pointer must lead further back than the one before, so that none can loop. */
    size_t before = (size_t)(from.data - message.data);
    for (const uint8_t *label; (label = take(&from, 1));) {
        if (*label >= POINTER) {
            if (!take(&from, 1) || (pqz_get16(label) & POINTER_OFFSET) >= before) return false;
            before = pqz_get16(label) & POINTER_OFFSET;
            from = (pqz_bytes){message.data + before, message.len - before};
            continue;
        }
        if (*label > PQZ_LABEL_MAX || len + 1 + *label > sizeof name || !take(&from, *label)) break;
        memcpy(name + len, label, 1u + *label);
        len += 1u + *label;
        if (*label) continue;
        pqz_name_lower(name);
        pqz_buf_add(out, name, len);
        return true;
    }
    return false;
}

void pqz_put_header(pqz_buf *out, pqz_header header) {
    pqz_buf_add16(out, header.id);
    pqz_buf_add16(out, header.flags);
    pqz_buf_add16(out, header.questions);
    for (size_t section = 0; section < PQZ_COUNT(header.records); section++)
        pqz_buf_add16(out, header.records[section]);
}

void pqz_put_question(pqz_buf *out, const uint8_t *name, uint16_t type) {
    pqz_buf_add(out, name, pqz_name_len(name));
    pqz_buf_add16(out, type);
    pqz_buf_add16(out, PQZ_CLASS_IN);
}

void pqz_put_opt(pqz_buf *out, size_t udp_size, uint32_t ttl) {
    pqz_buf_add8(out, 0);
    pqz_buf_add16(out, PQZ_TYPE_OPT);
    pqz_buf_add16(out, udp_size);
    pqz_buf_add32(out, ttl);
    pqz_buf_add16(out, 0);
}

void pqz_put_rrfrag(pqz_buf *out, pqz_rrfrag fragment) {
    pqz_buf_add8(out, 0);
    pqz_buf_add16(out, PQZ_TYPE_RRFRAG);
    pqz_buf_add16(out, fragment.len);
    pqz_buf_add32(out, fragment.offset);
    pqz_buf_add32(out, fragment.size);
    pqz_buf_add16(out, fragment.id);
    if (fragment.data) pqz_buf_add(out, fragment.data, fragment.len);
}

void pqz_put_query(pqz_buf *out, uint16_t id, pqz_question question, size_t udp_size) {
    pqz_put_header(out, (pqz_header){.id = id, .questions = 1, .records[PQZ_ADDITIONAL] = 1});
    pqz_put_question(out, question.name, question.type);
    pqz_put_opt(out, udp_size, PQZ_EDNS_DO);
}
