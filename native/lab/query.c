#include "lab/query.h"

enum { OPTION_HEADER_BYTES = 4 };

/* RFC 7873 §5.2.2: the client's 8 bytes, alone or with the server's 8 to 32. */
static bool is_cookie_length(size_t len) {
    return len == PQZ_CLIENT_COOKIE_BYTES || (len >= 16 && len <= 40);
}

/* Checks the options of an OPT record, and notes a cookie. */
static bool read_options(pqz_bytes options, pqz_query *query) {
    while (options.len >= OPTION_HEADER_BYTES) {
        size_t len = OPTION_HEADER_BYTES + pqz_get16(options.data + 2);
        if (len > options.len) return false;
        if (pqz_get16(options.data) == PQZ_OPTION_COOKIE) {
            if (!is_cookie_length(len - OPTION_HEADER_BYTES)) return false;
            query->cookie = options.data + OPTION_HEADER_BYTES;
        }
        options = (pqz_bytes){options.data + len, options.len - len};
    }
    return !options.len;
}

/* Reads an OPT record. RFC 6891 §6.1.1 allows one, in the additional section and owned by the root.
 * Like the functions below, it returns the RCODE of a fault, or PQZ_NOERROR. */
static unsigned read_opt(const pqz_record *opt, bool additional, pqz_query *query) {
    if (query->edns || !additional || opt->whole.data[0]) return PQZ_FORMERR;
    query->edns = true;
    query->udp_size = PQZ_MAX(opt->class, PQZ_UDP_MIN);
    query->question.dnssec_ok = opt->ttl & PQZ_EDNS_DO;
    query->compact_ok = opt->ttl & PQZ_EDNS_CO;
    if (opt->ttl >> 16 & 0xff) return PQZ_BADVERS;
    return read_options(opt->rdata, query) ? PQZ_NOERROR : PQZ_FORMERR;
}

static unsigned read_records(pqz_bytes rest, const pqz_header *header, pqz_query *query) {
    for (unsigned left = pqz_header_records(header); left; left--) {
        pqz_record record;
        if (!pqz_take_record(&rest, &record)) return PQZ_FORMERR;
        if (record.type != PQZ_TYPE_OPT) continue;
        unsigned rcode = read_opt(&record, left <= header->records[PQZ_ADDITIONAL], query);
        if (rcode) return rcode;
    }
    return rest.len ? PQZ_FORMERR : PQZ_NOERROR;
}

/* Reads the ranges that an ARRF follow-up asks for. */
static unsigned read_ranges(pqz_bytes rest, const pqz_header *header, pqz_query *query) {
    unsigned count = pqz_header_records(header);
    if (count != header->records[PQZ_ADDITIONAL]) return PQZ_FORMERR;
    query->kind = PQZ_QUERY_FOLLOW_UP;
    query->ranges = rest;
    for (pqz_rrfrag range; count; count--)
        if (!pqz_take_rrfrag(&rest, false, &range)) return PQZ_FORMERR;
    return rest.len ? PQZ_FORMERR : PQZ_NOERROR;
}

static unsigned read_body(pqz_bytes rest, const pqz_header *header, pqz_query *query) {
    pqz_bytes asked;
    if (header->questions != 1 || !pqz_take_question(&rest, &asked)) return PQZ_FORMERR;
    const uint8_t *fixed = asked.data + asked.len - PQZ_QUESTION_FIXED_BYTES;
    uint16_t type = pqz_get16(fixed), class = pqz_get16(fixed + 2);
    query->asked = asked;
    query->question = (pqz_question){.name = asked.data, .type = type};
    if (pqz_at_rrfrag(asked) && class == PQZ_CLASS_IN && pqz_at_rrfrag(rest))
        return read_ranges(rest, header, query);

    unsigned rcode = read_records(rest, header, query);
    if (rcode) return rcode;
    /* Only IXFR has a use for the authority section (RFC 1995 §3). */
    bool authority = header->records[PQZ_AUTHORITY] && type != PQZ_TYPE_IXFR;
    if (header->records[PQZ_ANSWER] || authority || type == PQZ_TYPE_OPT) return PQZ_FORMERR;
    return class == PQZ_CLASS_IN ? PQZ_NOERROR : PQZ_REFUSED;
}

pqz_query pqz_query_parse(pqz_bytes message) {
    pqz_header header;
    if (!pqz_take_header(&message, &header) || header.flags & PQZ_FLAG_QR)
        return (pqz_query){.kind = PQZ_QUERY_IGNORED};
    pqz_query query = {.kind = PQZ_QUERY_ORDINARY,
                       .id = header.id,
                       .flags = header.flags,
                       .udp_size = PQZ_UDP_MIN};
    query.rcode = read_body(message, &header, &query);
    if (header.flags & PQZ_FLAG_OPCODE) query.rcode = PQZ_NOTIMP;
    if (query.rcode) query.kind = PQZ_QUERY_REJECTED;
    return query;
}
