/* Both halves of ARRF, with no sockets: the published example, and every limit. */
#include "lab/fragments.h"
#include "lab/reassembly.h"
#include "tests/check.h"
#include "util/run.h"

enum { ID = 7, LIMIT = 512, QUESTION_END = 32, MAX_RECORDS = 64 };
static const pqz_reassembly_limits LIMITS = {LIMIT, 40000};
/* Goertzen and Stebila's Falcon response: A, NS and A, each with an RRSIG of 40 + 690 bytes. */
static const size_t FALCON[] = {16, 730, 18, 730, 16, 730};

typedef struct {
    pqz_buf wire;
    pqz_record_span spans[MAX_RECORDS];
    pqz_message message;
    pqz_fragments *fragments;
    pqz_buf map, request, reply;
    pqz_reassembly r;
} exchange;

static void write_message(exchange *x, const size_t *sizes, size_t count, uint64_t seed) {
    x->wire.len = 0;
    pqz_put_header(&x->wire, (pqz_header){ID, PQZ_FLAG_QR, 1, {count, 0, 1}});
    pqz_put_question(&x->wire, (const uint8_t *)"\5test0\10goertzen", PQZ_TYPE_A);
    for (size_t i = 0; i < count; i++) {
        x->spans[i] = (pqz_record_span){x->wire.len, sizes[i], PQZ_ANSWER};
        pqz_buf_add(&x->wire, "\xc0\x0c\0\x2e\0\1\0\0\0\1", 10);
        pqz_buf_add16(&x->wire, sizes[i] - 12);
        for (size_t at = 12; at < sizes[i]; at++)
            pqz_buf_add8(&x->wire, (uint8_t)pqz_random(&seed));
    }
    pqz_put_opt(&x->wire, LIMIT, 0);
    x->message = (pqz_message){.wire = pqz_buf_bytes(&x->wire), .count = count, .spans = x->spans};
}

static bool make_map(exchange *x, double now) {
    x->map.len = 0;
    return pqz_fragments_map(x->fragments, &x->message, LIMIT, now, &x->map);
}

static exchange *open_exchange(const size_t *sizes, size_t count) {
    exchange *x = pqz_alloc(1, sizeof *x);
    x->fragments = pqz_fragments_new();
    write_message(x, sizes, count, 0);
    make_map(x, 0);
    return x;
}

static const char *start(exchange *x) {
    return pqz_reassembly_start(&x->r, pqz_buf_bytes(&x->map), LIMITS);
}

static bool next_request(exchange *x) {
    x->request.len = 0;
    return pqz_reassembly_request(&x->r, &x->request);
}

static bool reply_at(exchange *x, double now) {
    pqz_query query = pqz_query_parse(pqz_buf_bytes(&x->request));
    x->reply.len = 0;
    return query.kind == PQZ_QUERY_FOLLOW_UP &&
           pqz_fragments_reply(x->fragments, &query, now, &x->reply);
}

static const char *add(exchange *x) {
    return pqz_reassembly_add(&x->r, pqz_buf_bytes(&x->reply));
}

static bool is_whole(const exchange *x) {
    return !x->r.missing && pqz_bytes_equal(pqz_buf_bytes(&x->r.message), x->message.wire);
}

static void close_exchange(exchange *x) {
    pqz_buf *buffers[] = {&x->wire, &x->map, &x->request, &x->reply};
    for (size_t i = 0; i < PQZ_COUNT(buffers); i++)
        pqz_buf_free(buffers[i]);
    pqz_reassembly_free(&x->r);
    pqz_fragments_free(x->fragments);
    free(x);
}

/* The Falcon exchange, with its first reply in hand. */
static exchange *under_way(void) {
    exchange *x = open_exchange(FALCON, PQZ_COUNT(FALCON));
    REQUIRE(!start(x) && next_request(x) && reply_at(x, 0));
    return x;
}

static bool says(const char *breach, const char *words) {
    return breach && strstr(breach, words);
}

static void falcon_takes_the_published_2947_bytes(void) {
    exchange *x = open_exchange(FALCON, PQZ_COUNT(FALCON));
    CHECK(x->wire.len == 2283 && x->map.len == LIMIT && pqz_is_map(pqz_buf_bytes(&x->map)));
    REQUIRE(!start(x));
    size_t bytes = 43 + LIMIT, exchanges = 1;
    for (; next_request(x); exchanges++) {
        REQUIRE(reply_at(x, 0) && !add(x));
        bytes += x->request.len + x->reply.len;
    }
    CHECK(exchanges == 5 && bytes + exchanges * 2 * 28 == 2947 && is_whole(x));
    close_exchange(x);
}

static void replies_may_come_in_any_order_and_twice(uint64_t seed) {
    size_t sizes[12], count = 1 + pqz_random(&seed) % PQZ_COUNT(sizes), total = 0;
    for (size_t i = 0; i < count; i++)
        sizes[i] = (i ? 20 : LIMIT) + pqz_random(&seed) % (i % 2 ? 40 : 9000);
    exchange *x = open_exchange(sizes, count);
    REQUIRE(x->map.len == LIMIT && !start(x));
    pqz_buf replies[160] = {0};
    for (; next_request(x); total++) {
        REQUIRE(reply_at(x, 0) && x->reply.len <= LIMIT);
        pqz_buf_add(&replies[total], x->reply.data, x->reply.len);
    }
    while (total--) {
        CHECK(!pqz_reassembly_add(&x->r, pqz_buf_bytes(&replies[pqz_random(&seed) % (total + 1)])));
        CHECK(!pqz_reassembly_add(&x->r, pqz_buf_bytes(&replies[total])));
        pqz_buf_free(&replies[total]);
    }
    CHECK(is_whole(x));
    close_exchange(x);
}

/* Offsets within an RRFRAG. */
enum { FRAGSIZE = 3, CURIDX = 5, RRSIZE = 9, RRID = 13 };

static void forged_maps_are_refused_before_allocating(void) {
    enum { FIRST = QUESTION_END + 16, SECOND = FIRST + PQZ_RRFRAG_BYTES + 18 };
    const struct {
        uint32_t first_size, second_size, offset;
        bool same_id;
        const char *words;
    } cases[] = {
        {10, 730, 0, false, "too short"},          {UINT32_MAX, 730, 0, false, "larger than any"},
        {40001, 730, 0, false, "larger than any"}, {40000, 40000, 0, false, "over 65,535"},
        {730, 730, 1, false, "not the start"},     {730, 730, 0, true, "same RRID"},
    };
    for (size_t i = 0; i < PQZ_COUNT(cases); i++) {
        exchange *x = open_exchange(FALCON, PQZ_COUNT(FALCON));
        uint8_t *first = x->map.data + FIRST, *second = x->map.data + SECOND;
        pqz_set32(first + RRSIZE, cases[i].first_size);
        pqz_set32(second + RRSIZE, cases[i].second_size);
        pqz_set32(first + CURIDX, cases[i].offset);
        if (cases[i].same_id) memcpy(second + RRID, first + RRID, 2);
        CHECK(says(start(x), cases[i].words) && !x->r.message.data);
        close_exchange(x);
    }
}

static void forged_replies_are_breaches(void) {
    const struct {
        size_t at;
        uint32_t value;
        const char *words;
    } cases[] = {
        {PQZ_HEADER_BYTES + RRSIZE, 731, "size changed"},
        {PQZ_HEADER_BYTES + CURIDX, UINT32_MAX, "outside"},
        {PQZ_HEADER_BYTES + CURIDX, 300, "outside"},
        {PQZ_HEADER_BYTES + CURIDX, 1, "overlap"},
        {PQZ_HEADER_BYTES + FRAGSIZE, 0, "is empty"},
        {4, 0, "reply is empty"},
        {0, ID << 16 | PQZ_FLAG_QR | PQZ_FORMERR, "refused"},
    };
    for (size_t i = 0; i < PQZ_COUNT(cases); i++) {
        exchange *x = under_way();
        pqz_set32(x->reply.data + cases[i].at, cases[i].value);
        CHECK(says(add(x), cases[i].words));
        close_exchange(x);
    }
}

static void strangers_are_dropped(void) {
    const size_t flipped[] = {0, PQZ_HEADER_BYTES + RRID};
    for (size_t i = 0; i < PQZ_COUNT(flipped); i++) {
        exchange *x = under_way();
        size_t missing = x->r.missing;
        x->reply.data[flipped[i]] ^= 0x80;
        CHECK(!add(x) && x->r.missing == missing);
        close_exchange(x);
    }
}

static void an_rrfrag_within_an_rrfrag_is_a_breach(void) {
    exchange *x = under_way();
    memcpy(x->reply.data + PQZ_HEADER_BYTES + PQZ_RRFRAG_BYTES, "\0\0\x6c", 3);
    const char *breach = add(x);
    while (!breach && next_request(x) && reply_at(x, 0))
        breach = add(x);
    CHECK(says(breach, "holds another"));
    close_exchange(x);
}

static void the_responder_refuses_what_it_cannot_build(void) {
    enum { RANGE = PQZ_HEADER_BYTES + 5 };
    const struct {
        size_t at, value;
    } cases[] = {{FRAGSIZE, 0}, {FRAGSIZE, 486}, {CURIDX, 0xffff}, {CURIDX + 2, 246}};
    for (size_t i = 0; i < PQZ_COUNT(cases); i++) {
        exchange *x = under_way();
        pqz_set16(x->request.data + RANGE + cases[i].at, cases[i].value);
        CHECK(!reply_at(x, 0) && !x->reply.len);
        close_exchange(x);
    }
    exchange *x = under_way();
    CHECK(reply_at(x, PQZ_FRAGMENTS_SECONDS - 1) && !reply_at(x, PQZ_FRAGMENTS_SECONDS));
    x->request.data[RANGE + RRID] ^= 0x80;
    CHECK(!reply_at(x, 0));
    close_exchange(x);
}

static void a_full_table_spares_exchanges_under_way_and_recovers(size_t record_bytes) {
    exchange *x = under_way();
    size_t most = PQZ_MIN((size_t)PQZ_FRAGMENTS_RECORDS, PQZ_FRAGMENTS_BYTES / record_bytes);
    size_t kept = 0;
    for (uint64_t seed = 1; seed < 2 * most; seed++) {
        write_message(x, &record_bytes, 1, seed);
        kept += make_map(x, 2);
    }
    CHECK(kept <= most && kept > most * 9 / 10);
    CHECK(reply_at(x, 2) && !add(x));
    write_message(x, &record_bytes, 1, 0);
    CHECK(make_map(x, PQZ_FRAGMENTS_SECONDS + 3) && !reply_at(x, PQZ_FRAGMENTS_SECONDS + 3));
    close_exchange(x);
}

static void too_many_records_have_no_map(void) {
    size_t sizes[MAX_RECORDS];
    for (size_t i = 0; i < MAX_RECORDS; i++)
        sizes[i] = 28;
    exchange *x = open_exchange(sizes, MAX_RECORDS);
    CHECK(x->map.len == 0);
    close_exchange(x);
}

int main(void) {
    falcon_takes_the_published_2947_bytes();
    for (uint64_t seed = 0; seed < 100; seed++)
        replies_may_come_in_any_order_and_twice(seed);
    forged_maps_are_refused_before_allocating();
    forged_replies_are_breaches();
    strangers_are_dropped();
    an_rrfrag_within_an_rrfrag_is_a_breach();
    the_responder_refuses_what_it_cannot_build();
    a_full_table_spares_exchanges_under_way_and_recovers(600);
    a_full_table_spares_exchanges_under_way_and_recovers(30000);
    too_many_records_have_no_map();
    return check_status();
}
