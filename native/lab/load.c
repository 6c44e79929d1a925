#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "lab/experiment.h"
#include "lab/session.h"
#include "lab/validate.h"
#include "util/pool.h"
#include "util/run.h"

enum {
    MIN_QUERIES = 3,
    MAX_QUERIES = 50000, /* that are asked one at a time */
    P99_QUERIES = 100,
    CLIENTS_PER_THREAD = 4, /* so that no thread of the server waits for work */
    MAX_CLIENTS = 128,
    MAX_CLIENT_QUERIES = 2000000,
};

typedef struct {
    const pqz_experiment *experiment;
    const pqz_signing_work *work;
} load;

typedef struct {
    double signatures, sign_seconds, cpu_seconds;
} server_totals;

typedef struct {
    const pqz_experiment *experiment;
    uint16_t port;
    int udp;
    pqz_buf response;
    bool used_tcp;
    /* Only under sustained load: */
    pthread_t thread;
    double until;
    uint64_t answered;
    pqz_status status;
} client;

static pqz_status ask(client *c) {
    if (c->udp < 0) PQZ_TRY(pqz_connect(SOCK_DGRAM, c->port, &c->udp));
    return pqz_ask(c->udp, c->port, c->experiment->request.query, &c->response, &c->used_tcp);
}

static bool last_is_valid(const client *c) {
    return !pqz_validate_response(c->experiment->validator, c->experiment->chain->image->origin,
                                  pqz_buf_bytes(&c->response));
}

static void close_client(client *c) {
    if (c->udp >= 0) close(c->udp);
    pqz_buf_free(&c->response);
}

/* Reads the signing and the CPU time of the server, which is this process's parent. */
static pqz_status read_totals(const load *l, server_totals *out) {
    clockid_t clock;
    struct timespec cpu;
    if (clock_getcpuclockid(getppid(), &clock) != 0 || clock_gettime(clock, &cpu) != 0)
        return pqz_fail_errno(PQZ_EFAILED, "read", "the server's CPU time");
    *out = (server_totals){(double)l->work->signatures, (double)l->work->nanoseconds * 1e-9,
                           (double)cpu.tv_sec + (double)cpu.tv_nsec * 1e-9};
    return PQZ_OK;
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The percentile by nearest rank. */
static double percentile(const double *sorted, uint64_t count, unsigned percent) {
    return sorted[(count * percent + 99) / 100 - 1];
}

/* Asks until the time is up, and notes each query's latency. */
static pqz_status ask_one_at_a_time(client *c, double *latencies, pqz_online *out) {
    double now = pqz_now_seconds(), until = now + c->experiment->load_seconds;
    while (out->queries < MIN_QUERIES || (now < until && out->queries < MAX_QUERIES)) {
        double began = now;
        PQZ_TRY(ask(c));
        now = pqz_now_seconds();
        latencies[out->queries++] = now - began;
        out->over_tcp += c->used_tcp;
        out->response_bytes += (double)c->response.len;
    }
    return PQZ_OK;
}

static pqz_status measure_latency(const load *l, client *c, double *latencies, pqz_online *out) {
    PQZ_TRY(ask(c)); /* warms the server up, and fills its cache if it has one */
    out->validated = last_is_valid(c);
    server_totals before, after;
    PQZ_TRY(read_totals(l, &before));
    PQZ_TRY(ask_one_at_a_time(c, latencies, out));
    usleep(1000); /* another process's CPU clock is exact only once it has stopped running */
    PQZ_TRY(read_totals(l, &after));
    out->validated &= last_is_valid(c);

    double queries = (double)out->queries;
    out->response_bytes /= queries;
    out->signatures = (after.signatures - before.signatures) / queries;
    out->sign_seconds = (after.sign_seconds - before.sign_seconds) / queries;
    out->cpu_seconds = (after.cpu_seconds - before.cpu_seconds) / queries;
    qsort(latencies, out->queries, sizeof *latencies, ascending);
    out->median_seconds = percentile(latencies, out->queries, 50);
    out->p99_seconds = out->queries < P99_QUERIES ? NAN : percentile(latencies, out->queries, 99);
    return PQZ_OK;
}

/* The body of a client's thread under sustained load. */
static void *keep_asking(void *user) {
    client *c = user;
    do
        c->status = ask(c);
    while (c->status == PQZ_OK && ++c->answered < MAX_CLIENT_QUERIES &&
           pqz_now_seconds() < c->until);
    return NULL;
}

/* Each client asks again as soon as it is answered, so the server is busy but never flooded. */
static pqz_status measure_throughput(const client *first, double latency_seconds, pqz_online *out) {
    const pqz_experiment *e = first->experiment;
    /* Where one query takes most of the time allowed, a queue would only prolong the run. */
    unsigned each = latency_seconds * CLIENTS_PER_THREAD > e->load_seconds ? 1 : CLIENTS_PER_THREAD;
    unsigned count = PQZ_MIN(pqz_threads() * each, (unsigned)MAX_CLIENTS), started = 0;
    client clients[MAX_CLIENTS];
    double began = pqz_now_seconds();
    pqz_status status = PQZ_OK;
    while (status == PQZ_OK && started < count) {
        client *c = &clients[started];
        *c = (client){e, first->port, .udp = -1, .until = began + e->load_seconds};
        if (pthread_create(&c->thread, NULL, keep_asking, c) == 0)
            started++;
        else
            status = pqz_fail(PQZ_EFAILED, "Ask for fewer with --threads.",
                              "Could not start the requester's threads.");
    }
    for (unsigned i = 0; i < started; i++)
        pthread_join(clients[i].thread, NULL);
    double seconds = pqz_now_seconds() - began;
    for (client *c = clients; c < clients + started; c++) {
        if (status == PQZ_OK) status = c->status;
        out->queries_per_second += (double)c->answered / seconds;
        out->validated &= last_is_valid(c);
        close_client(c);
    }
    return status;
}

/* Runs in the requester's process. Measures latency and then throughput. */
static pqz_status apply_load(const void *plan, uint16_t port, void *result) {
    const load *l = plan;
    pqz_online *out = result;
    client first = {l->experiment, port, .udp = -1};
    double *latencies = pqz_alloc(MAX_QUERIES, sizeof *latencies);
    pqz_progress("load", 0, 2);
    pqz_turn_yield();
    pqz_status status = measure_latency(l, &first, latencies, out);
    pqz_progress("load", 1, 2);
    pqz_turn_yield();
    if (status == PQZ_OK) status = measure_throughput(&first, out->median_seconds, out);
    free(latencies);
    close_client(&first);
    return status;
}

pqz_status pqz_measure_online(const pqz_experiment *experiment, pqz_online *out) {
    *out = (pqz_online){0};
    pqz_signatures signatures = {0};
    size_t cache_bytes = experiment->signature_cache ? PQZ_SIGNATURE_CACHE_BYTES : 0;
    pqz_status status =
        pqz_signatures_open(experiment->chain, experiment->keys, cache_bytes, &signatures);
    if (status == PQZ_OK) status = pqz_signatures_require_online(&signatures);
    pqz_service service = {.signatures = &signatures,
                           .udp_size = experiment->request.limits.udp_bytes};
    load l = {experiment, signatures.work};
    if (status == PQZ_OK) status = pqz_session(&service, apply_load, &l, out, sizeof *out);
    out->peak_rss_bytes = pqz_peak_rss_bytes();
    pqz_signatures_close(&signatures);
    return status;
}
