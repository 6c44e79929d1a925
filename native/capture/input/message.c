/* From the bytes of a DNS message to the little that decides its response's size. */
#include "capture/input/intake.h"
#include "response/response.h"

enum {
    OPCODE_BITS = 0x78, /* these two are in the header's third byte */
    FLAG_TRUNCATED = 0x02,
    POINTER_BITS = 0xc0,
    EDNS_DNSSEC_OK = 0x80, /* in the third byte of the OPT record's TTL */
    OPTION_HEADER_BYTES = 4,
    OPTION_COOKIE = 10,
    UDP_SIZE_MIN = 512, /* a smaller size is taken as this one (RFC 6891 §6.2.3) */
};

/* Reads the message's only question. Returns the offset after it, or 0 if there is none. */
static size_t read_question(pqz_bytes wire, pqz_found *out) {
    if (pqz_get16(wire.data + 4) != 1) return 0;
    const uint8_t *name = wire.data + PQZ_HEADER_BYTES;
    size_t name_len = pqz_name_check((pqz_bytes){name, wire.len - PQZ_HEADER_BYTES});
    size_t end = PQZ_HEADER_BYTES + name_len + PQZ_QUESTION_FIXED_BYTES;
    if (!name_len || end > wire.len) return 0;
    out->name = (pqz_bytes){name, name_len};
    out->type = pqz_get16(name + name_len);
    out->class = pqz_get16(name + name_len + 2);
    return end;
}

/* The offset after the name at `at`, which may lie past the message's end. */
static size_t skip_name(pqz_bytes wire, size_t at) {
    while (at < wire.len && wire.data[at] && wire.data[at] < POINTER_BITS)
        at += wire.data[at] + 1u;
    return at + (at < wire.len && wire.data[at] ? 2 : 1);
}

/* `fixed` points at the OPT record's type, and its RDATA is known to be within the message. */
static void read_opt(const uint8_t *fixed, pqz_found *out) {
    out->udp_size = PQZ_MAX(pqz_get16(fixed + 2), UDP_SIZE_MIN);
    if (fixed[6] & EDNS_DNSSEC_OK) out->flags |= PQZ_ASKED_DNSSEC_OK;
    const uint8_t *options = fixed + PQZ_RECORD_FIXED_BYTES;
    for (size_t at = 0, len = pqz_get16(fixed + 8); at + OPTION_HEADER_BYTES <= len;) {
        if (pqz_get16(options + at) == OPTION_COOKIE) out->flags |= PQZ_ASKED_COOKIE;
        at += OPTION_HEADER_BYTES + pqz_get16(options + at + 2);
    }
}

/* Looks for an OPT record among those from `at` on. Returns false if they overrun the message. */
static bool read_records(pqz_bytes wire, size_t at, pqz_found *out) {
    size_t records = 0;
    for (size_t count_at = 6; count_at < PQZ_HEADER_BYTES; count_at += 2)
        records += pqz_get16(wire.data + count_at);
    while (records--) {
        at = skip_name(wire, at);
        if (at + PQZ_RECORD_FIXED_BYTES > wire.len) return false;
        const uint8_t *fixed = wire.data + at;
        at += PQZ_RECORD_FIXED_BYTES + pqz_get16(fixed + 8);
        if (at > wire.len) return false;
        if (pqz_get16(fixed) == PQZ_TYPE_OPT) read_opt(fixed, out);
    }
    return true;
}

static bool reject(pqz_intake *intake, const pqz_arrival *arrival) {
    pqz_skip reason = arrival->partial ? PQZ_SKIP_INCOMPLETE : PQZ_SKIP_MALFORMED;
    pqz_intake_skip(intake, arrival->surely_dns ? reason : PQZ_SKIP_NOT_DNS);
    return false;
}

bool pqz_intake_message(pqz_intake *intake, pqz_bytes wire, const pqz_arrival *arrival) {
    if (wire.len < PQZ_HEADER_BYTES) return reject(intake, arrival);
    pqz_found found = {.udp_size = PQZ_NO_EDNS, .message_bytes = wire.len};
    size_t question_end = read_question(wire, &found);
    uint8_t flags = wire.data[2];
    if (flags & PQZ_RESPONSE_BIT) {
        /* A response to a malformed query, or a later one of a zone transfer, has no question. */
        bool plausible = question_end || (arrival->surely_dns && pqz_get16(wire.data + 4) <= 1);
        if (!plausible) return reject(intake, arrival);
        if (question_end && flags & FLAG_TRUNCATED) pqz_intake_truncation(intake, &found, arrival);
        pqz_intake_skip(intake, PQZ_SKIP_RESPONSE);
        return true;
    }
    if (!question_end || !read_records(wire, question_end, &found)) return reject(intake, arrival);
    if (flags & OPCODE_BITS)
        pqz_intake_skip(intake, PQZ_SKIP_OTHER_OPCODE);
    else
        pqz_intake_query(intake, &found, arrival);
    return true;
}
