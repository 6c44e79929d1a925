/* Reads any bytes as a map and its replies, each after a two-byte length. If they make a whole
 * message, that goes to the validator's parser. */
#include "lab/reassembly.h"
#include "lab/validate.h"
#include "tests/check.h"

static const pqz_reassembly_limits LIMITS = {.udp_bytes = PQZ_UDP_MIN, .record_bytes = 40000};

/* Copies the next message to memory of its own, so that ASan sees any read past its end. */
static bool next_message(pqz_bytes *input, pqz_bytes *message) {
    free((void *)message->data);
    if (input->len < 3) return false;
    size_t len = PQZ_MIN((size_t)pqz_get16(input->data), input->len - 2);
    *message = (pqz_bytes){memcpy(malloc(len + !len), input->data + 2, len), len};
    *input = (pqz_bytes){input->data + 2 + len, input->len - 2 - len};
    return true;
}

static void ask_for_everything(pqz_reassembly *r) {
    pqz_buf request = {0};
    for (; pqz_reassembly_request(r, &request); request.len = 0)
        REQUIRE(request.len <= LIMITS.udp_bytes);
    pqz_buf_free(&request);
}

static void validate(pqz_bytes message) {
    static const pqz_schemes none;
    static const pqz_rrset no_keys = {.type = PQZ_TYPE_DNSKEY};
    const uint8_t *root = (const uint8_t *)"";
    pqz_validator *validator = pqz_validator_new(&none, root, &no_keys, 0);
    REQUIRE(pqz_validate_response(validator, root, message) != NULL);
    pqz_validator_free(validator);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pqz_bytes input = {data, size}, message = {0};
    if (!next_message(&input, &message)) return 0;
    pqz_is_map(message);
    pqz_reassembly r = {0};
    const char *breach = pqz_reassembly_start(&r, message, LIMITS);
    REQUIRE(r.message.len <= PQZ_MESSAGE_MAX && !(breach && r.missing && r.message.len));
    if (!breach) ask_for_everything(&r);
    while (next_message(&input, &message)) {
        size_t missing = r.missing;
        if (!breach) breach = pqz_reassembly_add(&r, message);
        REQUIRE(r.missing <= missing);
    }
    if (!breach && !r.missing) validate(pqz_buf_bytes(&r.message));
    pqz_reassembly_free(&r);
    return 0;
}
