/* The test that a plug-in must pass before its first use. */
#include <stdlib.h>

#include "scheme/plugin.h"
#include "util/clock.h"
#include "util/pool.h"
#include "util/run.h"

/* Every buffer is followed by a margin, so that writing too much is seen and does no harm. */
enum { MARGIN_BYTES = 1 << 20, FILLER = 0xa5, KEY_ATTEMPTS = 4, MESSAGE_BYTES = 300 };
/* How many signatures are made to learn their lengths: at least, before a wrong size is reported,
 * and at most. */
enum { FEWEST_SAMPLES = 4, SAMPLES_TO_REFUSE = 32, MOST_SAMPLES = 1000 };
static const double concurrent_seconds = 0.05, sampling_seconds = 0.2;

typedef struct {
    pqz_plugin plugin;
    uint8_t *public_key, *secret_key;
} trial;

static uint8_t *new_buffer(size_t len) {
    return memset(pqz_alloc(len + MARGIN_BYTES, 1), FILLER, len + MARGIN_BYTES);
}

/* The offset after the last byte that no longer holds `filler`. */
static size_t written_bytes(const uint8_t *buffer, size_t len, uint8_t filler) {
    while (len && buffer[len - 1] == filler)
        len--;
    return len;
}

static pqz_status check_margin(const trial *t, const uint8_t *buffer, size_t len,
                               const char *field) {
    size_t beyond = written_bytes(buffer + len, MARGIN_BYTES, FILLER);
    if (!beyond) return PQZ_OK;
    return pqz_plugin_fault(&t->plugin, "wrote %zu bytes, but %s is %zu", len + beyond, field, len);
}

/* The interface gives no key's length, so it is told from which bytes were written. A key may end
 * in the filler by chance, but not in a different filler every time. */
static pqz_status check_keypair(const trial *t) {
    size_t stated = t->plugin.public_key_bytes, written = 0;
    for (uint8_t attempt = 0; written < stated && attempt < KEY_ATTEMPTS; attempt++) {
        memset(t->public_key, FILLER + attempt, stated);
        PQZ_TRY(pqz_plugin_keypair(&t->plugin, t->public_key, t->secret_key));
        PQZ_TRY(check_margin(t, t->public_key, stated, "public_key_bytes"));
        PQZ_TRY(check_margin(t, t->secret_key, t->plugin.secret_key_bytes, "secret_key_bytes"));
        written = PQZ_MAX(written, written_bytes(t->public_key, stated, FILLER + attempt));
    }
    if (written == stated) return PQZ_OK;
    return pqz_plugin_fault(&t->plugin, "wrote %zu bytes, but public_key_bytes is %zu", written,
                            stated);
}

static pqz_bytes random_message(uint64_t *seed, uint8_t message[MESSAGE_BYTES]) {
    for (size_t i = 0; i < MESSAGE_BYTES; i++)
        message[i] = (uint8_t)pqz_random(seed);
    return (pqz_bytes){message, MESSAGE_BYTES};
}

static pqz_status check_signature(const trial *t, uint8_t *buffer) {
    const pqz_plugin *plugin = &t->plugin;
    uint8_t data[MESSAGE_BYTES];
    pqz_bytes message = random_message(&(uint64_t){0}, data), signature = {buffer, 0};
    PQZ_TRY(pqz_plugin_sign(plugin, t->secret_key, message, buffer, &signature.len));
    PQZ_TRY(check_margin(t, buffer, plugin->longest_signature, "signature_bytes"));
    if (!pqz_plugin_accepts(plugin, t->public_key, message, signature))
        return pqz_plugin_fault(plugin, "did not verify its own signature");
    const size_t altered[] = {0, MESSAGE_BYTES / 2, MESSAGE_BYTES - 1};
    for (size_t i = 0; i < PQZ_COUNT(altered); i++) {
        data[altered[i]] ^= 1;
        if (pqz_plugin_accepts(plugin, t->public_key, message, signature))
            return pqz_plugin_fault(plugin, "accepted a signature for an altered message");
        data[altered[i]] ^= 1;
    }
    return PQZ_OK;
}

/* Whether all signatures so far have one length, which is not the stated one. */
static bool always_short(const pqz_plugin *plugin, const pqz_plugin_lengths *seen) {
    return !plugin->shortest_signature && seen->shortest == seen->longest &&
           seen->longest < plugin->longest_signature;
}

/* Signs messages of many lengths, to learn whether and how the length of a signature varies. */
static pqz_status sample_lengths(const trial *t, uint8_t *buffer, pqz_plugin_lengths *seen) {
    const pqz_plugin *plugin = &t->plugin;
    size_t stated = plugin->longest_signature;
    *seen =
        (pqz_plugin_lengths){.count = 1, .shortest = stated, .longest = stated, .total = stated};
    if (plugin->shortest_signature == stated) return PQZ_OK;
    *seen = (pqz_plugin_lengths){.shortest = stated};
    uint8_t data[MESSAGE_BYTES];
    uint64_t seed = 0;
    double end = pqz_now_seconds() + sampling_seconds;
    while (seen->count < (always_short(plugin, seen) ? SAMPLES_TO_REFUSE : FEWEST_SAMPLES) ||
           (seen->count < MOST_SAMPLES && pqz_now_seconds() < end)) {
        pqz_bytes message = random_message(&seed, data);
        message.len -= seen->count % (MESSAGE_BYTES / 2);
        size_t len;
        PQZ_TRY(pqz_plugin_sign(plugin, t->secret_key, message, buffer, &len));
        seen->count++;
        seen->total += len;
        seen->shortest = PQZ_MIN(seen->shortest, len);
        seen->longest = PQZ_MAX(seen->longest, len);
    }
    if (!always_short(plugin, seen)) return check_margin(t, buffer, stated, "signature_bytes");
    return pqz_plugin_fault(plugin,
                            "always made signatures of %zu bytes, but signature_bytes is %zu",
                            seen->longest, stated);
}

/* Runs on every thread at once. It finds most, but not all, code that shares state. */
static pqz_status sign_and_verify_repeatedly(void *user, unsigned thread) {
    const trial *t = user;
    uint8_t data[MESSAGE_BYTES], *buffer = new_buffer(t->plugin.longest_signature);
    uint64_t seed = thread + 1;
    pqz_status status;
    double end = pqz_now_seconds() + concurrent_seconds;
    do {
        pqz_bytes message = random_message(&seed, data), signature = {buffer, 0};
        status = pqz_plugin_sign(&t->plugin, t->secret_key, message, buffer, &signature.len);
        if (status == PQZ_OK && !pqz_plugin_accepts(&t->plugin, t->public_key, message, signature))
            status = pqz_plugin_fault(&t->plugin, "did not verify its own signature%s",
                                      t->plugin.scheme->serial
                                          ? " every time"
                                          : " when two threads used it (if it is not thread-safe, "
                                            "set thread_safe = false)");
    } while (status == PQZ_OK && pqz_now_seconds() < end);
    free(buffer);
    return status;
}

pqz_status pqz_plugin_self_test(const pqz_scheme *scheme, pqz_plugin_lengths *seen) {
    trial t;
    PQZ_TRY(pqz_plugin_load(scheme, &t.plugin));
    t.public_key = new_buffer(t.plugin.public_key_bytes);
    t.secret_key = new_buffer(t.plugin.secret_key_bytes);
    uint8_t *signature = new_buffer(t.plugin.longest_signature);
    pqz_status status = check_keypair(&t);
    if (status == PQZ_OK) status = check_signature(&t, signature);
    if (status == PQZ_OK) status = sample_lengths(&t, signature, seen);
    if (status == PQZ_OK) status = pqz_parallel(sign_and_verify_repeatedly, &t);
    free(signature);
    free(t.secret_key);
    free(t.public_key);
    return status;
}
