/* A complete plug-in: Lamport's signature, cut down to 64 bits. It is an example and is not secure.
 *
 *   cc -shared -fPIC -O2 lamport.c -lcrypto -o liblamport.so */
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <stdint.h>
#include <string.h>

/* The secret key has two random values for each bit of a message's digest. The public key has
 * their hashes, and a signature reveals the one value of each pair that the bit selects. */
enum { BITS = 64, VALUE = 8, KEY_BYTES = 2 * BITS * VALUE, SIGNATURE_BYTES = BITS * VALUE };

static size_t selected(const uint8_t *digest, size_t bit) {
    return (2 * bit + (digest[bit / 8] >> bit % 8 & 1)) * VALUE;
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    uint8_t hash[SHA256_DIGEST_LENGTH];
    if (RAND_bytes(sk, KEY_BYTES) != 1) return -1;
    for (size_t at = 0; at < KEY_BYTES; at += VALUE)
        memcpy(pk + at, SHA256(sk + at, VALUE, hash), VALUE);
    return 0;
}

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    uint8_t digest[SHA256_DIGEST_LENGTH];
    SHA256(m, mlen, digest);
    for (size_t bit = 0; bit < BITS; bit++)
        memcpy(sig + bit * VALUE, sk + selected(digest, bit), VALUE);
    *siglen = SIGNATURE_BYTES;
    return 0;
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    uint8_t digest[SHA256_DIGEST_LENGTH], hash[SHA256_DIGEST_LENGTH];
    if (siglen != SIGNATURE_BYTES) return -1;
    SHA256(m, mlen, digest);
    for (size_t bit = 0; bit < BITS; bit++)
        if (memcmp(SHA256(sig + bit * VALUE, VALUE, hash), pk + selected(digest, bit), VALUE))
            return -1;
    return 0;
}
