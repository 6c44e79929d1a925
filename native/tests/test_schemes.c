/* Every kind of scheme signs and validates, and refuses what is damaged without reading past it. */
#include "scheme/plugin.h"
#include "tests/check.h"

/* Verifies a copy of exactly `len` bytes, so that ASan sees any read beyond its end. */
static pqz_status verify_copy(const pqz_scheme *scheme, pqz_verifier *verifier, pqz_bytes message,
                              const pqz_buf *signature, size_t len) {
    uint8_t *copy = pqz_alloc(len, 1);
    memcpy(copy, signature->data, PQZ_MIN(len, signature->len));
    pqz_status status = scheme->ops->verify(verifier, 0, message, (pqz_bytes){copy, len});
    free(copy);
    return status;
}

static void test_scheme(const char *text, size_t key_bytes) {
    pqz_scheme scheme;
    REQUIRE(pqz_scheme_parse(text, &scheme) == PQZ_OK);
    const pqz_scheme_ops *ops = scheme.ops;
    pqz_buf public_key = {0}, secret_key = {0}, signature = {0};
    REQUIRE(ops->keygen(&scheme, &public_key, &secret_key) == PQZ_OK);
    CHECK(public_key.len == key_bytes);

    pqz_bytes message = {(const uint8_t *)"a message", 9}, other = {message.data, 8};
    pqz_batch *batch;
    REQUIRE(ops->begin(&scheme, pqz_buf_bytes(&secret_key), &batch) == PQZ_OK);
    if (pqz_scheme_is_merkle(&scheme)) {
        CHECK(ops->sign(batch, 0, 0, true, message, &signature) == PQZ_EINPUT);
        ops->reserve(batch, (pqz_batch_size){3, 3});
        for (uint32_t id = 0; id < 3; id++)
            ops->add(batch, 0, id, message);
        ops->build(batch);
        REQUIRE(ops->finish(batch, 0) == PQZ_OK);
    }
    REQUIRE(ops->sign(batch, 0, 1, true, message, &signature) == PQZ_OK);
    ops->release(batch);

    pqz_verifier *verifier;
    REQUIRE(ops->open(&scheme, pqz_buf_bytes(&public_key), &verifier) == PQZ_OK);
    CHECK(verify_copy(&scheme, verifier, message, &signature, signature.len) == PQZ_OK);
    CHECK(verify_copy(&scheme, verifier, other, &signature, signature.len) == PQZ_EBOGUS);
    const size_t wrong_lengths[] = {
        0, 1, 41, signature.len / 2, signature.len - 1, signature.len + 1};
    for (size_t i = 0; i < PQZ_COUNT(wrong_lengths); i++)
        CHECK(verify_copy(&scheme, verifier, message, &signature, wrong_lengths[i]) == PQZ_EBOGUS);
    signature.data[signature.len / 2] ^= 1;
    CHECK(verify_copy(&scheme, verifier, message, &signature, signature.len) == PQZ_EBOGUS);
    ops->close(verifier);

    CHECK(ops->open(&scheme, (pqz_bytes){public_key.data, 3}, &verifier) == PQZ_EBOGUS);
    ops->close(verifier);
    pqz_buf_free(&public_key);
    pqz_buf_free(&secret_key);
    pqz_buf_free(&signature);
}

int main(void) {
    test_scheme("8:rsa:1280", 164);
    test_scheme("13:ecdsa:P-256", 64);
    test_scheme("14:ecdsa:P-384", 96);
    test_scheme("15:evp:ED25519", 32);
    test_scheme("16:evp:ED448", 57);
    test_scheme("18:oqs:ML-DSA-44", 1312);
    test_scheme("249:oqs:MAYO-2", 4912);
    test_scheme("251:oqs:Falcon-512", 897);
    if (PQZ_MTL) test_scheme("248:mtl-sha2:SPHINCS+-SHA2-128s-simple", 32);

    pqz_scheme scheme;
    CHECK(pqz_scheme_parse("256:rsa:2048", &scheme) == PQZ_EINPUT);
    CHECK(pqz_scheme_parse("8:rsa:2048:more", &scheme) == PQZ_EINPUT);
    CHECK(pqz_scheme_parse("200:plugin:toy:serial:1:1:1:1:1:stem:/a:b", &scheme) == PQZ_OK);
    CHECK(scheme.serial && !pqz_scheme_missing(&scheme));
    CHECK(pqz_plugin_self_test(&scheme, &(pqz_plugin_lengths){0}) == PQZ_EFAILED);
    CHECK(pqz_scheme_parse("200:plugin:toy:serial:1", &scheme) == PQZ_OK &&
          pqz_scheme_missing(&scheme));
    CHECK(pqz_scheme_parse("8:dsa:2048", &scheme) == PQZ_EINPUT);
    CHECK(pqz_scheme_parse("200:oqs:Unheard-of", &scheme) == PQZ_OK && pqz_scheme_missing(&scheme));
    return check_status();
}
