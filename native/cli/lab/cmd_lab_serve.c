#include "cli/cli.h"
#include "lab/question.h"
#include "lab/server.h"
#include "response/shape_json.h"

enum { DEFAULT_PORT = 5353, DEFAULT_UDP_SIZE = 4096 };

typedef struct {
    pqz_image image;
    pqz_chain chain;
    pqz_keys keys;
    pqz_signatures signatures;
} signed_zone;

static pqz_status load_zone(const pqz_args *args, signed_zone *zone) {
    PQZ_TRY(pqz_arg_image(args, &zone->image));
    PQZ_TRY(pqz_arg_chain(args, &zone->image, &zone->chain));
    PQZ_TRY(pqz_arg_keys(args, &zone->keys));
    size_t cache_bytes = pqz_arg_set(args, "--signature-cache") ? PQZ_SIGNATURE_CACHE_BYTES : 0;
    PQZ_TRY(pqz_signatures_open(&zone->chain, &zone->keys, cache_bytes, &zone->signatures));
    if (pqz_arg_set(args, "--online")) return pqz_signatures_require_online(&zone->signatures);
    if (pqz_chain_denial(&zone->chain)->online)
        return pqz_fail(PQZ_EINPUT, "Add --online.", "Compact denial is signed for each query.");
    return pqz_signatures_sign_zone(&zone->signatures);
}

static void announce(const signed_zone *zone, uint16_t port) {
    pqz_json json = pqz_json_begin(stdout);
    pqz_json_uint(&json, "port", port);
    pqz_json_array(&json, "ds");
    for (const pqz_key *key = zone->keys.at; key < zone->keys.at + zone->keys.count; key++) {
        if (!key->signs_keys) continue;
        pqz_buf line = {0};
        pqz_key_ds_text(&line, key, &zone->image);
        line.len -= line.data[line.len - 1] == '\n';
        pqz_json_string(&json, NULL, pqz_buf_string(&line));
        pqz_buf_free(&line);
    }
    pqz_json_close(&json);
    pqz_lab_question question = pqz_question_choose(&zone->image);
    pqz_json_object(&json, "question");
    pqz_question_members(&json, question.name, question.type);
    pqz_json_end(&json);
}

PQZ_COMMAND(lab_serve) {
    uint64_t port = DEFAULT_PORT, udp_size = DEFAULT_UDP_SIZE;
    PQZ_TRY(pqz_arg_uint(args, "--port", 0, UINT16_MAX, &port));
    PQZ_TRY(pqz_arg_uint(args, "--udp-size", PQZ_UDP_MIN, PQZ_UDP_MAX, &udp_size));
    const char *host = pqz_arg(args, "--host");
    /* Before signing, so that a port in use is not found out minutes later. */
    pqz_listener listener;
    PQZ_TRY(pqz_listener_open(host ? host : "127.0.0.1", (uint16_t)port, &listener));

    signed_zone zone = {0};
    pqz_service service = {&zone.signatures, NULL, udp_size, pqz_arg_set(args, "--cookies")};
    if (pqz_arg_set(args, "--arrf")) service.fragments = pqz_fragments_new();
    pqz_status status = load_zone(args, &zone);
    if (status == PQZ_OK) {
        announce(&zone, listener.port);
        status = pqz_serve(&listener, &service, -1);
    }
    pqz_fragments_free(service.fragments);
    pqz_signatures_close(&zone.signatures);
    pqz_keys_free(&zone.keys);
    pqz_chain_close(&zone.chain);
    pqz_image_close(&zone.image);
    pqz_listener_close(&listener);
    return status;
}
