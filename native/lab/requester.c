#include "lab/requester.h"

#include <math.h>

#include "util/run.h"

enum {
    MAX_IN_FLIGHT = 160, /* enough for 65,535 bytes in 512-byte replies */
    MAX_REASSEMBLY_SECONDS = 60,
};
static const double LOSS_SECONDS = 0.8; /* BIND's timeout, here on top of the link's own delay */

/* Waits for the response to the query, dropping anything else. */
static pqz_status await_response(pqz_net *net, pqz_bytes query, pqz_bytes *response) {
    double deadline = pqz_now_seconds() + PQZ_PATIENCE_SECONDS;
    do {
        PQZ_TRY(pqz_net_receive(net, deadline, response));
        if (!response->len)
            return pqz_fail(PQZ_EFAILED, "Try a faster link or a quieter machine.",
                            "No response came within %d seconds.", PQZ_PATIENCE_SECONDS);
    } while (!pqz_responds_to(*response, query));
    return PQZ_OK;
}

/* Waits for a reply that fills part of the message. There are no retries, so a loss is a breach. */
static pqz_status await_fragments(pqz_net *net, const pqz_request *request, double give_up,
                                  pqz_reassembly *r, const char **breach) {
    double sending = 3 * (double)request->limits.udp_bytes / request->link.bytes_per_second;
    double lost = pqz_now_seconds() + request->link.rtt_seconds + sending + LOSS_SECONDS;
    for (size_t missing = r->missing; !*breach && r->missing == missing;) {
        pqz_bytes reply;
        PQZ_TRY(pqz_net_receive(net, fmin(lost, give_up), &reply));
        if (reply.len)
            *breach = pqz_reassembly_add(r, reply);
        else
            *breach = lost < give_up ? "A fragment was lost." : "Reassembly took over a minute.";
    }
    return PQZ_OK;
}

/* Asks for all missing fragments, with at most `window` follow-ups in flight. */
static pqz_status follow_up(pqz_net *net, const pqz_request *request, unsigned window,
                            pqz_reassembly *r, const char **breach) {
    double give_up = pqz_now_seconds() + MAX_REASSEMBLY_SECONDS;
    pqz_buf query = {0};
    pqz_status status = PQZ_OK;
    for (unsigned in_flight = 0; status == PQZ_OK && !*breach && r->missing;) {
        for (; in_flight < window && pqz_reassembly_request(r, &query); in_flight++) {
            pqz_net_send_udp(net, pqz_buf_bytes(&query));
            query.len = 0;
        }
        status = await_fragments(net, request, give_up, r, breach);
        if (in_flight) in_flight--;
    }
    pqz_buf_free(&query);
    return status;
}

/* Turns a map into the whole response, or sets *breach to the reason for giving up. */
static pqz_status reassemble(pqz_net *net, const pqz_request *request, pqz_method method,
                             pqz_bytes map, pqz_buf *response, const char **breach) {
    pqz_reassembly r = {0};
    *breach = pqz_reassembly_start(&r, map, request->limits);
    unsigned window = method == PQZ_ARRF_PARALLEL ? MAX_IN_FLIGHT : 1;
    pqz_status status = follow_up(net, request, window, &r, breach);
    if (!*breach) pqz_buf_add(response, r.message.data, r.message.len);
    pqz_reassembly_free(&r);
    return status;
}

/* Asks over UDP, and goes on with ARRF or TCP if the response is truncated. */
static pqz_status fetch_over(pqz_net *net, const pqz_request *request, pqz_method method,
                             pqz_buf *response, pqz_fetched *out) {
    pqz_bytes message;
    pqz_net_send_udp(net, request->query);
    PQZ_TRY(await_response(net, request->query, &message));
    bool truncated = pqz_get16(message.data + 2) & PQZ_FLAG_TC;
    if (method != PQZ_UDP_TCP && truncated && !pqz_is_map(message)) {
        out->fallback = "The server truncated the response without a map.";
    } else if (method != PQZ_UDP_TCP && truncated) {
        out->transport = PQZ_BY_ARRF;
        PQZ_TRY(reassemble(net, request, method, message, response, &out->fallback));
        if (!out->fallback) return PQZ_OK;
    }
    if (truncated) {
        out->transport = PQZ_BY_TCP;
        pqz_net_send_tcp(net, request->query);
        PQZ_TRY(await_response(net, request->query, &message));
    }
    pqz_buf_add(response, message.data, message.len);
    return PQZ_OK;
}

pqz_status pqz_fetch(uint16_t port, const pqz_request *request, pqz_method method,
                     pqz_buf *response, pqz_fetched *out) {
    *out = (pqz_fetched){.transport = PQZ_BY_UDP};
    response->len = 0;
    pqz_net *net;
    pqz_status status = pqz_net_open(request->link, port, &net);
    double began = pqz_now_seconds();
    if (status == PQZ_OK) status = fetch_over(net, request, method, response, out);
    out->seconds = pqz_now_seconds() - began;
    out->traffic = pqz_net_close(net);
    return status;
}
