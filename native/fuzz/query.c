/* Gives any bytes to the query parser, and then to a server with ARRF on as if by UDP and TCP. */
#include "lab/answer.h"
#include "tests/check.h"

enum { UDP_SIZE = 1232 };

static const char ZONE[] = "$ORIGIN a.\n$TTL 60\n"
                           "@ SOA n h 1 1 1 1 1\n@ NS n\nn A 192.0.2.1\n"
                           "c CNAME n\n*.w MX 1 n\nd DNAME w\ns NS n.s\nn.s A 192.0.2.2\n"
                           "$GENERATE 1-150 b A 192.0.2.$\n";

static pqz_answerer answerer;

int LLVMFuzzerInitialize(void) {
    static pqz_image image;
    static pqz_chain chain;
    static pqz_keys keys;
    static pqz_signatures signatures;
    static pqz_service service = {&signatures, NULL, UDP_SIZE, true};
    static pqz_schemes schemes = {.count = 1};
    REQUIRE(compile_text(ZONE, (pqz_compile_options){0}, &image) == PQZ_OK);
    REQUIRE(pqz_chain_build(&image, &(pqz_chain_params){.denial = PQZ_NSEC3}, &chain) == PQZ_OK);
    REQUIRE(pqz_scheme_parse("15:evp:ED25519", schemes.at) == PQZ_OK);
    REQUIRE(pqz_keys_generate(&schemes, false, &keys) == PQZ_OK);
    REQUIRE(pqz_signatures_open(&chain, &keys, PQZ_SIGNATURE_CACHE_BYTES, &signatures) == PQZ_OK);
    service.fragments = pqz_fragments_new();
    pqz_answerer_open(&answerer, &service, 0);
    return 0;
}

static void check_reply(pqz_bytes query, bool tcp) {
    static pqz_buf reply;
    reply.len = 0;
    pqz_answer(&answerer, query, tcp, &reply);
    pqz_query parsed = pqz_query_parse(query);
    REQUIRE((reply.len == 0) == (parsed.kind == PQZ_QUERY_IGNORED));
    if (!reply.len) return;
    REQUIRE(pqz_get16(reply.data) == parsed.id && pqz_get16(reply.data + 2) & PQZ_FLAG_QR);
    REQUIRE(reply.len <= (tcp ? PQZ_MESSAGE_MAX : UDP_SIZE));
    if (parsed.kind == PQZ_QUERY_REJECTED) REQUIRE(reply.len <= query.len);
    if (parsed.kind == PQZ_QUERY_ORDINARY && !tcp) REQUIRE(reply.len <= parsed.udp_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    check_reply((pqz_bytes){data, size}, false);
    check_reply((pqz_bytes){data, size}, true);
    return 0;
}
