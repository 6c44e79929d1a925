/* Schemes that a plug-in implements. The catalogue writes one from its TOML file as
 *
 *   NUMBER:plugin:ID:THREADS:PUBLIC:SECRET:SHORTEST:LONGEST:TIMEOUT:STEM:PATH
 *
 * THREADS is "parallel" or "serial". The four sizes are those of the two keys and the signature, in
 * bytes; a SHORTEST of 0 means that it is not known. TIMEOUT is in seconds. STEM is what comes
 * before "_keypair" in that function's name.
 */
#include "scheme/plugin.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "scheme/kinds.h"
#include "scheme/plugin_guard.h"

enum { STEM_BYTES = 128 };

/* Reads the scheme's details into *plugin and `stem`. Returns the path, or NULL if malformed. */
static const char *read_details(const pqz_scheme *scheme, pqz_plugin *plugin,
                                char stem[STEM_BYTES]) {
    *plugin = (pqz_plugin){.scheme = scheme};
    int path_at = 0;
    // NOLINTNEXTLINE(cert-err34-c): the catalogue has checked the range of each number.
    sscanf(scheme->details, ":%*[a-z]:%zu:%zu:%zu:%zu:%u:%127[^:]:%n", &plugin->public_key_bytes,
           &plugin->secret_key_bytes, &plugin->shortest_signature, &plugin->longest_signature,
           &plugin->timeout_seconds, stem, &path_at);
    /* The id goes into the guard's JSON without escaping. */
    bool plain_id = !scheme->name[strspn(scheme->name, "abcdefghijklmnopqrstuvwxyz0123456789._-")];
    return path_at && plain_id ? scheme->details + path_at : NULL;
}

/* Does not load the library: a faulty plug-in must not harm a command that only asks about it. */
static const char *missing(const pqz_scheme *scheme) {
    char stem[STEM_BYTES];
    return read_details(scheme, &(pqz_plugin){0}, stem) ? NULL : "Its description is malformed.";
}

pqz_status pqz_plugin_load(const pqz_scheme *scheme, pqz_plugin *out) {
    char stem[STEM_BYTES];
    const char *path = read_details(scheme, out, stem);
    if (!path) return pqz_plugin_fault(out, "has a malformed description");
    pqz_guard_enter(scheme, "being loaded", out->timeout_seconds);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    pqz_guard_leave();
    if (!library) {
        /* The reason can reach a shared report, so it leaves out the library's folder. */
        const char *reason = dlerror(), *file = strrchr(path, '/');
        if (file && strncmp(reason, path, strlen(path)) == 0) reason += file + 1 - path;
        return pqz_plugin_fault(out, "could not be loaded: %s", reason);
    }
    const struct {
        const char *suffix;
        void **function;
    } wanted[] = {{"keypair", (void **)&out->keypair},
                  {"signature", (void **)&out->sign},
                  {"verify", (void **)&out->verify}};
    for (size_t i = 0; i < PQZ_COUNT(wanted); i++) {
        char name[STEM_BYTES + 16];
        snprintf(name, sizeof name, "%s_%s", stem, wanted[i].suffix);
        if (!(*wanted[i].function = dlsym(library, name)))
            return pqz_plugin_fault(out, "has no function %s", name);
    }
    return PQZ_OK;
}

pqz_status pqz_plugin_keypair(const pqz_plugin *plugin, uint8_t *public_key, uint8_t *secret_key) {
    pqz_guard_enter(plugin->scheme, "making a key", plugin->timeout_seconds);
    int result = plugin->keypair(public_key, secret_key);
    pqz_guard_leave();
    return result ? pqz_plugin_fault(plugin, "returned %d when asked for a key", result) : PQZ_OK;
}

pqz_status pqz_plugin_sign(const pqz_plugin *plugin, const uint8_t *secret_key, pqz_bytes message,
                           uint8_t *signature, size_t *signature_len) {
    *signature_len = 0;
    pqz_guard_enter(plugin->scheme, "signing", plugin->timeout_seconds);
    int result = plugin->sign(signature, signature_len, message.data, message.len, secret_key);
    pqz_guard_leave();
    if (result) return pqz_plugin_fault(plugin, "returned %d when asked to sign", result);
    if (*signature_len > plugin->longest_signature)
        return pqz_plugin_fault(plugin, "made a signature of %zu bytes, but signature_bytes is %zu",
                                *signature_len, plugin->longest_signature);
    if (!*signature_len) return pqz_plugin_fault(plugin, "did not set its signature's length");
    if (*signature_len < plugin->shortest_signature)
        return pqz_plugin_fault(plugin,
                                "made a signature of %zu bytes, but may make no fewer than %zu",
                                *signature_len, plugin->shortest_signature);
    return PQZ_OK;
}

bool pqz_plugin_accepts(const pqz_plugin *plugin, const uint8_t *public_key, pqz_bytes message,
                        pqz_bytes signature) {
    size_t longest = plugin->longest_signature;
    if (!signature.len || signature.len < plugin->shortest_signature || signature.len > longest)
        return false;
    /* Some implementations read a whole signature without looking at the length given. */
    uint8_t *padded = signature.len < longest ? pqz_alloc(longest, 1) : NULL;
    if (padded) signature.data = memcpy(padded, signature.data, signature.len);
    pqz_guard_enter(plugin->scheme, "verifying", plugin->timeout_seconds);
    int result =
        plugin->verify(signature.data, signature.len, message.data, message.len, public_key);
    pqz_guard_leave();
    free(padded);
    return result == 0;
}

/* A plug-in with one of its keys. It serves both as a batch and as a verifier. */
typedef struct {
    pqz_plugin plugin;
    const uint8_t *key;
} keyed;

static pqz_status keygen(const pqz_scheme *scheme, pqz_buf *public_key, pqz_buf *secret_key) {
    pqz_plugin plugin;
    PQZ_TRY(pqz_plugin_load(scheme, &plugin));
    return pqz_plugin_keypair(&plugin, pqz_buf_extend(public_key, plugin.public_key_bytes),
                              pqz_buf_extend(secret_key, plugin.secret_key_bytes));
}

static pqz_status begin(const pqz_scheme *scheme, pqz_bytes secret_key, pqz_batch **out) {
    keyed *self = pqz_alloc(1, sizeof *self);
    *out = (pqz_batch *)self;
    self->key = secret_key.data;
    PQZ_TRY(pqz_plugin_load(scheme, &self->plugin));
    if (secret_key.len == self->plugin.secret_key_bytes) return PQZ_OK;
    return pqz_plugin_fault(&self->plugin, "was given a secret key of another size");
}

static pqz_status sign(pqz_batch *batch, unsigned thread, uint32_t id, bool full, pqz_bytes message,
                       pqz_buf *signature) {
    (void)thread, (void)id, (void)full;
    const keyed *self = (keyed *)batch;
    size_t len;
    uint8_t *room = pqz_buf_room(signature, self->plugin.longest_signature);
    PQZ_TRY(pqz_plugin_sign(&self->plugin, self->key, message, room, &len));
    signature->len += len;
    return PQZ_OK;
}

static void release(pqz_batch *batch) {
    free(batch);
}

static pqz_status open_key(const pqz_scheme *scheme, pqz_bytes public_key, pqz_verifier **out) {
    keyed *self = pqz_alloc(1, sizeof *self);
    *out = (pqz_verifier *)self;
    self->key = public_key.data;
    PQZ_TRY(pqz_plugin_load(scheme, &self->plugin));
    return public_key.len == self->plugin.public_key_bytes ? PQZ_OK : PQZ_EBOGUS;
}

static pqz_status verify(pqz_verifier *verifier, unsigned thread, pqz_bytes message,
                         pqz_bytes signature) {
    (void)thread;
    const keyed *self = (keyed *)verifier;
    return pqz_plugin_accepts(&self->plugin, self->key, message, signature) ? PQZ_OK : PQZ_EBOGUS;
}

static void close_key(pqz_verifier *verifier) {
    free(verifier);
}

const pqz_scheme_ops pqz_plugin_ops = {
    .kind = "plugin",
    .missing = missing,
    .keygen = keygen,
    .begin = begin,
    .sign = sign,
    .release = release,
    .open = open_key,
    .verify = verify,
    .close = close_key,
};
