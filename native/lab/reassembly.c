#include "lab/reassembly.h"

/* A record that came as an RRFRAG. */
typedef struct {
    uint16_t id;
    size_t at, size; /* in the message */
    size_t asked;    /* leading bytes that the map gave, or that have been asked for */
} partial;

typedef struct {
    uint16_t id;
    size_t offset, len;
} range;

static const char MALFORMED[] = "A message with fragments is malformed.";
static const char OVER_LIMIT[] = "A message with fragments is over the UDP limit.";

static partial *partials(const pqz_reassembly *r, size_t *count) {
    *count = r->records.len / sizeof(partial);
    return (partial *)r->records.data;
}

static partial *find_partial(const pqz_reassembly *r, uint16_t id) {
    size_t count;
    partial *all = partials(r, &count);
    for (size_t i = 0; i < count; i++)
        if (all[i].id == id) return &all[i];
    return NULL;
}

/* Takes the header, and the question if there is one. */
static bool take_start(pqz_bytes *rest, pqz_header *header) {
    pqz_bytes question;
    return pqz_take_header(rest, header) && header->questions <= 1 &&
           (!header->questions || pqz_take_question(rest, &question));
}

bool pqz_is_map(pqz_bytes response) {
    pqz_header header;
    if (!take_start(&response, &header) || !(header.flags & PQZ_FLAG_TC)) return false;
    pqz_record record;
    for (unsigned left = pqz_header_records(&header); left; left--) {
        if (pqz_at_rrfrag(response)) return true;
        if (!pqz_take_record(&response, &record)) break;
    }
    return false;
}

/* Returns what is wrong with an RRFRAG of the map, or NULL. */
static const char *check_rrfrag(const pqz_reassembly *r, pqz_rrfrag fragment) {
    if (fragment.size < PQZ_RECORD_MIN_BYTES) return "A record in the map is too short to be one.";
    if (fragment.size > r->limits.record_bytes)
        return "A record in the map is larger than any that the algorithm makes.";
    if (fragment.offset || fragment.len > fragment.size)
        return "A fragment in the map is not the start of its record.";
    return find_partial(r, fragment.id) ? "Two records in the map have the same RRID." : NULL;
}

/* Goes through the map and works out the whole message's size. Without `fill` it checks and notes
 * the RRFRAGs. With `fill` it copies the map's bytes into the message. */
static const char *walk_map(pqz_reassembly *r, pqz_bytes map, bool fill, size_t *size) {
    pqz_bytes rest = map;
    pqz_header header;
    if (!take_start(&rest, &header)) return MALFORMED;
    *size = map.len - rest.len;
    if (fill) memcpy(r->message.data, map.data, *size);
    for (unsigned left = pqz_header_records(&header); left; left--) {
        pqz_rrfrag piece;
        pqz_record record;
        if (!pqz_at_rrfrag(rest)) {
            if (!pqz_take_record(&rest, &record)) return MALFORMED;
            piece = (pqz_rrfrag){
                .data = record.whole.data, .len = record.whole.len, .size = record.whole.len};
        } else if (!pqz_take_rrfrag(&rest, true, &piece)) {
            return MALFORMED;
        } else if (!fill) {
            const char *breach = check_rrfrag(r, piece);
            if (breach) return breach;
            pqz_buf_add(&r->records, &(partial){piece.id, *size, piece.size, piece.len},
                        sizeof(partial));
            r->missing += piece.size - piece.len;
        }
        if (piece.size > PQZ_MESSAGE_MAX - *size)
            return "The map describes a message of over 65,535 bytes.";
        if (fill) memcpy(r->message.data + *size, piece.data, piece.len);
        *size += piece.size;
    }
    return rest.len ? MALFORMED : NULL;
}

/* Once nothing is missing, checks that each fragmented record is exactly one ordinary record. */
static const char *check_whole(const pqz_reassembly *r) {
    if (r->missing) return NULL;
    size_t count;
    const partial *all = partials(r, &count);
    for (size_t i = 0; i < count; i++) {
        pqz_bytes rest = {r->message.data + all[i].at, all[i].size};
        pqz_record record;
        if (pqz_at_rrfrag(rest)) return "An RRFRAG holds another.";
        if (!pqz_take_record(&rest, &record) || rest.len || record.type == PQZ_TYPE_OPT)
            return "A record's fragments do not make one ordinary record.";
    }
    return NULL;
}

const char *pqz_reassembly_start(pqz_reassembly *r, pqz_bytes map, pqz_reassembly_limits limits) {
    r->limits = limits;
    if (map.len > PQZ_MIN(limits.udp_bytes, PQZ_UDP_MAX)) return OVER_LIMIT;
    size_t size;
    const char *breach = walk_map(r, map, false, &size);
    if (breach) return breach;
    r->message = (pqz_buf){pqz_alloc(size, 1), size, size};
    walk_map(r, map, true, &size);
    r->id = pqz_get16(map.data);
    pqz_set16(r->message.data + 2, pqz_get16(map.data + 2) & ~PQZ_FLAG_TC);
    return check_whole(r);
}

bool pqz_reassembly_request(pqz_reassembly *r, pqz_buf *out) {
    size_t start = out->len, ranges = 0, count;
    pqz_put_header(out, (pqz_header){.id = r->id, .questions = 1});
    pqz_put_question(out, (const uint8_t *)"", PQZ_TYPE_RRFRAG);
    partial *all = partials(r, &count);
    size_t room = r->limits.udp_bytes - PQZ_HEADER_BYTES;
    while (r->next < count && room > PQZ_RRFRAG_BYTES) {
        partial *p = &all[r->next];
        size_t len = PQZ_MIN(p->size - p->asked, room - PQZ_RRFRAG_BYTES);
        if (!len) {
            r->next++;
            continue;
        }
        pqz_put_rrfrag(out,
                       (pqz_rrfrag){.id = p->id, .len = len, .offset = p->asked, .size = p->size});
        pqz_buf_add(&r->awaited, &(range){p->id, p->asked, len}, sizeof(range));
        p->asked += len;
        room -= PQZ_RRFRAG_BYTES + len;
        ranges++;
    }
    pqz_set16(out->data + start + PQZ_HEADER_BYTES - 2, ranges);
    if (!ranges) out->len = start;
    return ranges;
}

/* Copies an awaited fragment into the message, and ignores any other. Returns a breach, or NULL. */
static const char *store_fragment(pqz_reassembly *r, pqz_rrfrag fragment) {
    const partial *p = find_partial(r, fragment.id);
    if (!p) return NULL;
    if (fragment.size != p->size) return "A record's size changed between fragments.";
    if (!fragment.len) return "A fragment is empty.";
    size_t offset = fragment.offset;
    if (offset > p->size || fragment.len > p->size - offset)
        return "A fragment lies outside its record.";
    range *awaited = (range *)r->awaited.data;
    for (size_t i = 0, count = r->awaited.len / sizeof(range); i < count; i++) {
        range a = awaited[i];
        if (a.id != p->id || offset >= a.offset + a.len || a.offset >= offset + fragment.len)
            continue;
        if (a.offset != offset || a.len != fragment.len) return "Fragments overlap.";
        memcpy(r->message.data + p->at + offset, fragment.data, a.len);
        r->missing -= a.len;
        awaited[i] = awaited[count - 1];
        r->awaited.len -= sizeof(range);
        break;
    }
    return NULL;
}

const char *pqz_reassembly_add(pqz_reassembly *r, pqz_bytes reply) {
    if (reply.len < PQZ_HEADER_BYTES || pqz_get16(reply.data) != r->id) return NULL;
    if (reply.len > r->limits.udp_bytes) return OVER_LIMIT;
    pqz_header header;
    if (!take_start(&reply, &header) || !(header.flags & PQZ_FLAG_QR)) return MALFORMED;
    if (header.flags & PQZ_FLAG_RCODE) return "The server refused a follow-up.";
    if (!header.records[PQZ_ANSWER]) return "A follow-up's reply is empty.";
    for (unsigned left = pqz_header_records(&header); left; left--) {
        pqz_rrfrag fragment;
        if (!pqz_take_rrfrag(&reply, true, &fragment)) return MALFORMED;
        const char *breach = store_fragment(r, fragment);
        if (breach) return breach;
    }
    return reply.len ? MALFORMED : check_whole(r);
}

void pqz_reassembly_free(pqz_reassembly *r) {
    pqz_buf_free(&r->message);
    pqz_buf_free(&r->records);
    pqz_buf_free(&r->awaited);
    *r = (pqz_reassembly){0};
}
