#include <math.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"
#include "lab/experiment.h"
#include "lab/question.h"
#include "response/shape_json.h"

static const char *const method_names[] = {"udp-tcp", "arrf-sequential", "arrf-parallel"};
static const char *const transport_names[] = {"udp", "tcp", "arrf"};

typedef struct {
    pqz_image image;
    pqz_chain chain;
    pqz_keys keys;
    pqz_schemes schemes;
    pqz_rrset dnskeys;
    pqz_lab_question question;
    pqz_buf query;
    pqz_experiment experiment;
    pqz_deliveries deliveries;
    pqz_online online;
} run;

static pqz_status read_settings(const pqz_args *args, pqz_experiment *e) {
    double rtt_ms = 20, mbps = INFINITY;
    uint64_t udp_size = 1232, record_bytes = PQZ_MESSAGE_MAX, repeats = 3, lost = 0;
    e->load_seconds = 1;
    PQZ_TRY(pqz_arg_double(args, "--rtt-ms", 0, 2000, &rtt_ms));
    PQZ_TRY(pqz_arg_double(args, "--bandwidth-mbps", 0.1, 1e6, &mbps));
    PQZ_TRY(pqz_arg_uint(args, "--udp-size", PQZ_UDP_MIN, PQZ_UDP_MAX, &udp_size));
    PQZ_TRY(pqz_arg_uint(args, "--max-record-bytes", 1, PQZ_MESSAGE_MAX, &record_bytes));
    PQZ_TRY(pqz_arg_uint(args, "--repeats", 1, PQZ_MAX_REPEATS, &repeats));
    PQZ_TRY(pqz_arg_uint(args, "--lose-fragment", 1, UINT16_MAX, &lost));
    PQZ_TRY(pqz_arg_double(args, "--load-seconds", 0.05, 60, &e->load_seconds));
    /* The server's first datagram is the map. */
    e->request.link = (pqz_net_params){rtt_ms / 1e3, mbps * 1e6 / 8, lost ? (unsigned)lost + 1 : 0};
    e->request.limits = (pqz_reassembly_limits){udp_size, record_bytes};
    e->repeats = (unsigned)repeats;
    e->signature_cache = pqz_arg_set(args, "--signature-cache");
    return PQZ_OK;
}

static pqz_status read_question(const pqz_args *args, run *r) {
    const char *name = pqz_arg(args, "--name"), *type;
    if (!name) {
        r->question = pqz_question_choose(&r->image);
        return PQZ_OK;
    }
    PQZ_TRY(pqz_arg_required(args, "--type", &type));
    return pqz_question_parse(&r->image, name, type, &r->question);
}

static pqz_status set_up(const pqz_args *args, run *r) {
    pqz_experiment *e = &r->experiment;
    PQZ_TRY(read_settings(args, e));
    PQZ_TRY(pqz_arg_image(args, &r->image));
    PQZ_TRY(read_question(args, r));
    PQZ_TRY(pqz_arg_chain(args, &r->image, &r->chain));
    PQZ_TRY(pqz_arg_schemes(args, &r->schemes));
    PQZ_TRY(pqz_arg_keys(args, &r->keys));
    r->dnskeys = pqz_keys_rrset(&r->keys, &r->image);
    e->chain = &r->chain;
    e->keys = &r->keys;
    /* As of tomorrow, so that signatures made later in a long run have begun to be valid. */
    e->validator =
        pqz_validator_new(&r->schemes, r->image.origin, &r->dnskeys, (uint32_t)time(NULL) + 86400);
    e->question = (pqz_question){r->question.name, r->question.type, true};
    pqz_put_query(&r->query, (uint16_t)getpid(), e->question, e->request.limits.udp_bytes);
    e->request.query = pqz_buf_bytes(&r->query);
    return PQZ_OK;
}

static void print_delivery(pqz_json *json, const char *key, const pqz_delivery *delivery) {
    const pqz_fetched *median = &delivery->median;
    pqz_json_object(json, key);
    pqz_json_double(json, "milliseconds", median->seconds * 1e3);
    pqz_json_double(json, "min_milliseconds", delivery->min_seconds * 1e3);
    pqz_json_double(json, "max_milliseconds", delivery->max_seconds * 1e3);
    pqz_json_uint(json, "round_trips", median->traffic.round_trips);
    pqz_json_uint(json, "bytes", median->traffic.ip_bytes);
    pqz_json_uint(json, "dns_bytes", median->traffic.dns_bytes);
    pqz_json_uint(json, "packets", median->traffic.packets);
    pqz_json_uint(json, "response_bytes", delivery->response_bytes);
    pqz_json_string(json, "transport", transport_names[median->transport]);
    pqz_json_string(json, "fallback", median->fallback);
    pqz_json_bool(json, "validated", !delivery->problem[0]);
    pqz_json_double(json, "validate_milliseconds", delivery->validate_seconds * 1e3);
    pqz_json_string(json, "problem", delivery->problem[0] ? delivery->problem : NULL);
    pqz_json_close(json);
}

static void print_online(pqz_json *json, const pqz_online *online, bool signature_cache) {
    pqz_json_object(json, "online");
    pqz_json_bool(json, "signature_cache", signature_cache);
    pqz_json_uint(json, "queries", online->queries);
    pqz_json_double(json, "signatures_per_query", online->signatures);
    pqz_json_double(json, "sign_milliseconds", online->sign_seconds * 1e3);
    pqz_json_double(json, "median_milliseconds", online->median_seconds * 1e3);
    pqz_json_double(json, "p99_milliseconds", online->p99_seconds * 1e3);
    pqz_json_double(json, "cpu_milliseconds", online->cpu_seconds * 1e3);
    pqz_json_uint(json, "peak_rss_bytes", online->peak_rss_bytes);
    pqz_json_double(json, "response_bytes", online->response_bytes);
    pqz_json_string(json, "transport", 2 * online->over_tcp > online->queries ? "tcp" : "udp");
    pqz_json_double(json, "queries_per_second", online->queries_per_second);
    pqz_json_bool(json, "validated", online->validated);
    pqz_json_close(json);
}

static void print_run(const run *r, bool chosen) {
    const pqz_deliveries *d = &r->deliveries;
    pqz_json json = pqz_json_begin(stdout);
    pqz_json_object(&json, "question");
    pqz_question_members(&json, r->question.name, r->question.type);
    pqz_json_string(&json, "class", pqz_response_class_names[d->class]);
    pqz_json_bool(&json, "chosen", chosen);
    pqz_json_close(&json);
    pqz_json_uint(&json, "query_bytes", r->query.len);
    pqz_json_uint(&json, "response_bytes", d->whole_bytes);
    pqz_json_string(&json, "fit", d->truncated ? "tcp" : d->trimmed ? "trimmed" : "whole");
    pqz_json_array(&json, "record_bytes");
    for (size_t at = 0; at < d->record_bytes.len; at += 2)
        pqz_json_uint(&json, NULL, pqz_get16(d->record_bytes.data + at));
    pqz_json_close(&json);
    pqz_json_object(&json, "deliveries");
    for (size_t method = 0; method < PQZ_METHODS; method++)
        print_delivery(&json, method_names[method], &d->by_method[method]);
    pqz_json_close(&json);
    if (r->online.queries)
        print_online(&json, &r->online, r->experiment.signature_cache);
    else
        pqz_json_null(&json, "online");
    pqz_machine_json(&json);
    pqz_json_end(&json);
}

PQZ_COMMAND(lab_run) {
    run r = {0};
    pqz_status status = set_up(args, &r);
    if (status == PQZ_OK) status = pqz_measure_deliveries(&r.experiment, &r.deliveries);
    if (status == PQZ_OK && pqz_arg_set(args, "--online"))
        status = pqz_measure_online(&r.experiment, &r.online);
    if (status == PQZ_OK) print_run(&r, !pqz_arg(args, "--name"));
    pqz_validator_free(r.experiment.validator);
    pqz_buf_free(&r.deliveries.record_bytes);
    pqz_buf_free(&r.query);
    pqz_keys_free(&r.keys);
    pqz_chain_close(&r.chain);
    pqz_image_close(&r.image);
    return status;
}
