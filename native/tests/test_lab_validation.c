/* The lab's validation accepts the server's responses, and rejects any change to signed data.
 */
#include <time.h>

#include "lab/answer.h"
#include "lab/validate.h"
#include "tests/check.h"

static const char ZONE[] = "$ORIGIN example.\n$TTL 60\n"
                           "@ SOA ns host 1 1 1 1 1\n@ NS ns\nns A 192.0.2.1\nns A 192.0.2.2\n"
                           "alias CNAME ns\n*.wild MX 1 ns\nold DNAME wild\n"
                           "list MINFO ns ns\nlist MB ns\nlist MG ns\nlist MR ns\nlist PTR ns\n"
                           "child NS ns.child\nns.child A 192.0.2.3\n";

static pqz_answerer answerer;
static pqz_validator *validator;
static pqz_image image;
static pqz_buf response;

static void ask(const char *text, uint16_t type, bool dnssec_ok) {
    uint8_t name[PQZ_NAME_MAX];
    REQUIRE(!pqz_name_parse(text, strlen(text), NULL, name));
    pqz_buf query = {0};
    pqz_put_query(&query, 1, (pqz_question){.name = name, .type = type}, PQZ_UDP_MIN);
    if (!dnssec_ok) pqz_set16(query.data + query.len - 4, 0);
    response.len = 0;
    pqz_answer(&answerer, pqz_buf_bytes(&query), true, &response);
    pqz_buf_free(&query);
}

static const char *problem(void) {
    return pqz_validate_response(validator, image.origin, pqz_buf_bytes(&response));
}

static void every_kind_of_response_is_valid(void) {
    const struct {
        const char *name;
        uint16_t type;
    } questions[] = {
        {"NS.Example.", PQZ_TYPE_A},      {"example.", PQZ_TYPE_NS},
        {"example.", PQZ_TYPE_DNSKEY},    {"Alias.Example.", PQZ_TYPE_A},
        {"a.wild.example.", PQZ_TYPE_MX}, {"a.old.example.", PQZ_TYPE_MX},
        {"a.child.example.", PQZ_TYPE_A}, {"nothing.example.", PQZ_TYPE_A},
        {"ns.example.", PQZ_TYPE_TXT},
    };
    for (size_t i = 0; i < PQZ_COUNT(questions); i++) {
        ask(questions[i].name, questions[i].type, true);
        CHECK(!problem());
        ask(questions[i].name, questions[i].type, false);
        CHECK(problem());
    }
}

static void every_compressed_type_is_valid(void) {
    for (int type = PQZ_TYPE_A; type <= PQZ_TYPE_MX; type++) {
        ask("List.Example.", type, true);
        CHECK(!problem());
    }
}

static void no_change_to_rdata_goes_unseen(void) {
    ask("alias.example.", PQZ_TYPE_A, true);
    pqz_bytes rest = pqz_buf_bytes(&response), question;
    pqz_header header;
    REQUIRE(pqz_take_header(&rest, &header) && pqz_take_question(&rest, &question));
    CHECK(header.records[PQZ_ANSWER] == 5);
    for (pqz_record record; pqz_take_record(&rest, &record);)
        for (size_t i = 0; i < record.rdata.len; i++) {
            uint8_t *byte = response.data + (record.rdata.data - response.data) + i;
            *byte ^= 1;
            CHECK(problem());
            *byte ^= 1;
        }
    CHECK(!problem());
}

int main(void) {
    static pqz_chain chain;
    static pqz_keys keys;
    static pqz_signatures signatures;
    static pqz_schemes schemes = {.count = 1};
    REQUIRE(compile_text(ZONE, (pqz_compile_options){0}, &image) == PQZ_OK);
    REQUIRE(pqz_chain_build(&image, &(pqz_chain_params){.denial = PQZ_NSEC}, &chain) == PQZ_OK);
    REQUIRE(pqz_scheme_parse("15:evp:ED25519", schemes.at) == PQZ_OK);
    REQUIRE(pqz_keys_generate(&schemes, false, &keys) == PQZ_OK);
    REQUIRE(pqz_signatures_open(&chain, &keys, 0, &signatures) == PQZ_OK);
    pqz_service service = {.signatures = &signatures, .udp_size = PQZ_UDP_MIN};
    pqz_answerer_open(&answerer, &service, 0);
    pqz_rrset dnskeys = pqz_keys_rrset(&keys, &image);
    validator = pqz_validator_new(&schemes, image.origin, &dnskeys, (uint32_t)time(NULL));

    every_kind_of_response_is_valid();
    every_compressed_type_is_valid();
    no_change_to_rdata_goes_unseen();
    return check_status();
}
