/* The image's order and flags, and the encodings, each against an independent computation. */
#include <arpa/inet.h>
#include <openssl/evp.h>
#include <time.h>

#include "rdata/encoding.h"
#include "tests/check.h"
#include "util/pool.h"
#include "util/run.h"
#include "zone/text.h"

static uint64_t seed = 1;

static uint32_t below(uint32_t bound) {
    return (uint32_t)(pqz_random(&seed) % bound);
}

/* Few labels, so that delegations have thousands of names below them, across blocks. */
static void write_random_zone(pqz_buf *text) {
    static const char *const labels[] = {
        "a", "B", "\\000", "\\001", "a\\000", "*", "\\255", "shared-prefix-1", "shared-prefix-2"};
    pqz_buf_text(text,
                 "$ORIGIN test.\n@ 1 SOA a. b. 1 1 1 1 1\n@ NS a.\nb NS a.\n\\001 DNAME a.\n");
    for (int i = 0; i < 30000; i++) {
        uint32_t kind = below(40);
        pqz_buf_text(text, kind < 2 ? "a" : labels[below(PQZ_COUNT(labels))]);
        for (uint32_t depth = 1 + kind % 2 + below(6); depth--;) {
            pqz_buf_add8(text, '.');
            pqz_buf_text(text, labels[below(PQZ_COUNT(labels))]);
        }
        pqz_buf_text(text, kind == 0 ? " DNAME a.\n" : kind == 1 ? " NS a.\n" : " TXT x\n");
    }
}

static uint8_t flags_by_definition(pqz_node node, pqz_node parent) {
    pqz_rrset rrset;
    if (parent.flags) return PQZ_NODE_OCCLUDED;
    if (pqz_node_rrset(node, PQZ_TYPE_NS, &rrset)) return PQZ_NODE_CUT;
    return pqz_node_rrset(node, PQZ_TYPE_DNAME, &rrset) ? PQZ_NODE_DNAME : 0;
}

static void nodes_are_sorted_connected_and_flagged(void) {
    pqz_buf text = {0};
    write_random_zone(&text);
    pqz_image image;
    REQUIRE(compile_text(pqz_buf_string(&text), (pqz_compile_options){0}, &image) == PQZ_OK);
    CHECK(image.node_count > 10000);
    for (uint32_t index = 1; index < image.node_count; index++) {
        pqz_node node = pqz_image_node(&image, index);
        REQUIRE(pqz_name_compare(pqz_image_node(&image, index - 1).name, node.name) < 0);
        bool exact;
        uint32_t parent = pqz_image_find(&image, pqz_name_parent(node.name), &exact);
        REQUIRE(exact && node.flags == flags_by_definition(node, pqz_image_node(&image, parent)));
        if (!node.rrsets)
            REQUIRE(pqz_name_within(pqz_image_node(&image, index + 1).name, node.name));
    }
    pqz_image_close(&image);
    pqz_buf_free(&text);
}

static void times_agree_with_the_c_library(pqz_buf *text) {
    for (uint64_t time = 0; time <= UINT32_MAX; time += 80021) {
        char expected[16];
        strftime(expected, sizeof expected, "%Y%m%d%H%M%S", gmtime(&(time_t){(time_t)time}));
        text->len = 0;
        pqz_time_text(text, (uint32_t)time);
        uint32_t parsed;
        REQUIRE(strcmp(pqz_buf_string(text), expected) == 0);
        REQUIRE(pqz_time_parse(expected, 14, &parsed) && parsed == time);
    }
    CHECK(!pqz_time_parse("21000229000000", 14, &(uint32_t){0}));
}

static void ipv6_agrees_with_the_c_library(pqz_buf *text) {
    for (unsigned groups = 0; groups < 256; groups++) {
        uint8_t address[16];
        for (size_t i = 0; i < 8; i++)
            pqz_set16(address + 2 * i, groups >> i & 1 ? 1 + (below(0xfffe) >> below(16)) : 0);
        char expected[INET6_ADDRSTRLEN];
        inet_ntop(AF_INET6, address, expected, sizeof expected);
        text->len = 0;
        pqz_ipv6_text(text, address);
        if (!strchr(expected, '.')) CHECK(strcmp(pqz_buf_string(text), expected) == 0);
    }
}

static void base64_agrees_with_openssl(pqz_buf *text) {
    uint8_t bytes[99], expected[133];
    for (size_t len = 1; len <= sizeof bytes; len++) {
        bytes[len - 1] = (uint8_t)below(256);
        size_t expected_len = (size_t)EVP_EncodeBlock(expected, bytes, (int)len);
        text->len = 0;
        pqz_base64_text(text, (pqz_bytes){bytes, len});
        CHECK(pqz_bytes_equal(pqz_buf_bytes(text), (pqz_bytes){expected, expected_len}));
        text->len = 0;
        CHECK(pqz_base64_parse((const char *)expected, expected_len, text));
        CHECK(pqz_bytes_equal(pqz_buf_bytes(text), (pqz_bytes){bytes, len}));
    }
}

int main(void) {
    REQUIRE(pqz_pool_start(3) == PQZ_OK);
    nodes_are_sorted_connected_and_flagged();
    pqz_buf text = {0};
    times_agree_with_the_c_library(&text);
    ipv6_agrees_with_the_c_library(&text);
    base64_agrees_with_openssl(&text);
    pqz_buf_free(&text);
    return check_status();
}
