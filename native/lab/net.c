#include "lab/net.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "util/run.h"

/* The link is IPv4 over Ethernet, and TCP is as Linux sends it, with timestamps. */
enum {
    MTU = 1500,
    ETHERNET_BYTES = 14,
    IP_BYTES = 20,
    UDP_BYTES = 8,
    SYN_BYTES = 60,
    TCP_BYTES = 52,
    MSS = MTU - TCP_BYTES,
    INITIAL_WINDOW = 10, /* RFC 6928 */
    CLOSING_PACKETS = 3,
};

typedef enum { DATAGRAM, SYN, REQUEST, SEGMENT, LAST_SEGMENT, ACK } packet_kind;

typedef struct {
    packet_kind kind;
    unsigned trip; /* the number of the round trip that it belongs to */
    double due;
    pqz_buf datagram;
} packet;

/* One direction of the link. */
typedef struct {
    double free_at;  /* when the last packet will have left the sender */
    pqz_buf packets; /* in order of arrival */
    size_t arrived;
} direction;

struct pqz_net {
    pqz_net_params params;
    uint16_t port;
    direction up, down;
    pqz_traffic traffic;
    int udp, tcp;
    unsigned trip_sent, trip_at_server, datagrams_back;
    pqz_buf received, delivered;
    bool on_tcp, awaiting_stream;
    pqz_buf request, response; /* of the connection */
    size_t unsent;             /* bytes of the response that wait for the window to open */
};

pqz_status pqz_net_open(pqz_net_params params, uint16_t port, pqz_net **out) {
    pqz_net *net = *out = pqz_alloc(1, sizeof *net);
    *net = (pqz_net){.params = params, .port = port, .tcp = -1};
    prctl(PR_SET_TIMERSLACK, 1); /* by default every wait would be 50 µs late */
    return pqz_connect(SOCK_DGRAM, port, &net->udp);
}

static packet *next_packet(const direction *d) {
    return d->arrived < d->packets.len / sizeof(packet) ? (packet *)d->packets.data + d->arrived
                                                        : NULL;
}

static void discard(direction *d) {
    for (packet *p; (p = next_packet(d)); d->arrived++)
        pqz_buf_free(&p->datagram);
    pqz_buf_free(&d->packets);
}

pqz_traffic pqz_net_close(pqz_net *net) {
    pqz_traffic traffic = net->traffic;
    if (net->tcp >= 0) {
        traffic.packets += CLOSING_PACKETS;
        traffic.ip_bytes += CLOSING_PACKETS * TCP_BYTES;
        close(net->tcp);
    }
    if (net->udp >= 0) close(net->udp);
    discard(&net->up);
    discard(&net->down);
    pqz_buf *buffers[] = {&net->received, &net->delivered, &net->request, &net->response};
    for (size_t i = 0; i < PQZ_COUNT(buffers); i++)
        pqz_buf_free(buffers[i]);
    free(net);
    return traffic;
}

/* Counts one IP packet that is handed to the link at time `at`, and returns when it arrives. */
static double carry(pqz_net *net, direction *d, size_t bytes, double at) {
    net->traffic.packets++;
    net->traffic.ip_bytes += bytes;
    double sending = (double)(bytes + ETHERNET_BYTES) / net->params.bytes_per_second;
    d->free_at = fmax(at, d->free_at) + sending;
    return d->free_at + net->params.rtt_seconds / 2;
}

/* Like carry, and keeps the packet so that its arrival can be acted on. */
static void enqueue(pqz_net *net, direction *d, packet p, size_t bytes, double at) {
    p.due = carry(net, d, bytes, at);
    pqz_buf_add(&d->packets, &p, sizeof p);
}

/* Puts a UDP message on the link. One that is longer than the MTU travels as IP fragments. */
static void enqueue_datagram(pqz_net *net, direction *d, pqz_bytes message, unsigned trip,
                             bool lost) {
    double now = pqz_now_seconds();
    net->traffic.dns_bytes += message.len;
    size_t left = UDP_BYTES + message.len;
    for (; left > MTU - IP_BYTES; left -= MTU - IP_BYTES)
        carry(net, d, MTU, now);
    packet p = {.kind = DATAGRAM, .trip = trip};
    if (lost) {
        carry(net, d, IP_BYTES + left, now);
        return;
    }
    pqz_buf_add(&p.datagram, message.data, message.len);
    enqueue(net, d, p, IP_BYTES + left, now);
}

void pqz_net_send_udp(pqz_net *net, pqz_bytes message) {
    net->trip_sent = net->traffic.round_trips + 1;
    enqueue_datagram(net, &net->up, message, net->trip_sent, false);
}

/* The handshake starts a new round trip even if the last one brought nothing back, since the
 * requester waited for that one too. */
void pqz_net_send_tcp(pqz_net *net, pqz_bytes message) {
    net->on_tcp = true;
    pqz_buf_add(&net->request, message.data, message.len);
    enqueue(net, &net->up, (packet){.kind = SYN, .trip = net->trip_sent + 1}, SYN_BYTES,
            pqz_now_seconds());
}

/* Puts up to `count` more segments of the TCP response on the link. */
static void release_segments(pqz_net *net, unsigned count, unsigned trip, double at) {
    for (; count && net->unsent; count--) {
        size_t len = PQZ_MIN(net->unsent, (size_t)MSS);
        net->unsent -= len;
        packet p = {.kind = net->unsent ? SEGMENT : LAST_SEGMENT, .trip = trip};
        enqueue(net, &net->down, p, TCP_BYTES + len, at);
    }
}

/* Acts on a packet that has arrived at the server's end of the link. */
static pqz_status reach_server(pqz_net *net, packet p) {
    net->trip_at_server = p.trip;
    switch (p.kind) {
    case SYN:
        enqueue(net, &net->down, p, SYN_BYTES, p.due);
        return pqz_connect(SOCK_STREAM, net->port, &net->tcp);
    case REQUEST:
        carry(net, &net->down, TCP_BYTES, p.due);
        net->awaiting_stream = true;
        return pqz_send_message(net->tcp, true, pqz_buf_bytes(&net->request));
    case ACK: /* In slow start, each ACK lets two more segments go. */
        release_segments(net, 2, p.trip, p.due);
        return PQZ_OK;
    default: {
        pqz_status status = pqz_send_message(net->udp, false, pqz_buf_bytes(&p.datagram));
        pqz_buf_free(&p.datagram);
        return status;
    }
    }
}

/* Acts on a packet that has arrived at the requester. Returns the message that it completes, if
 * any. */
static pqz_bytes reach_requester(pqz_net *net, packet p) {
    net->traffic.round_trips = PQZ_MAX(net->traffic.round_trips, p.trip);
    if (p.kind == DATAGRAM) {
        pqz_buf_free(&net->delivered);
        net->delivered = p.datagram;
        return net->on_tcp ? (pqz_bytes){0} : pqz_buf_bytes(&net->delivered);
    }
    if (p.kind == SYN) {
        size_t len = 2 + net->request.len;
        net->traffic.dns_bytes += len;
        carry(net, &net->up, TCP_BYTES, p.due);
        enqueue(net, &net->up, (packet){.kind = REQUEST, .trip = p.trip + 1}, TCP_BYTES + len,
                p.due);
        return (pqz_bytes){0};
    }
    enqueue(net, &net->up, (packet){.kind = ACK, .trip = p.trip + 1}, TCP_BYTES, p.due);
    return p.kind == LAST_SEGMENT ? pqz_buf_bytes(&net->response) : (pqz_bytes){0};
}

static pqz_status read_datagram(pqz_net *net) {
    PQZ_TRY(pqz_receive_message(net->udp, false, &net->received));
    enqueue_datagram(net, &net->down, pqz_buf_bytes(&net->received), net->trip_at_server,
                     ++net->datagrams_back == net->params.lose_datagram);
    return PQZ_OK;
}

static pqz_status read_stream(pqz_net *net) {
    PQZ_TRY(pqz_receive_message(net->tcp, true, &net->response));
    net->awaiting_stream = false;
    net->unsent = 2 + net->response.len;
    net->traffic.dns_bytes += net->unsent;
    release_segments(net, INITIAL_WINDOW, net->trip_at_server, pqz_now_seconds());
    return PQZ_OK;
}

/* Waits for the server, no later than `until`, and puts what it has sent on the link. */
static pqz_status listen_until(pqz_net *net, double until) {
    struct pollfd fds[] = {{net->udp, POLLIN, 0},
                           {net->awaiting_stream ? net->tcp : -1, POLLIN, 0}};
    /* The kernel lets a poll run late by a thousandth of its length, so stop short of that. */
    double seconds = fmax(0, until - pqz_now_seconds()) * 0.998;
    struct timespec wait = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    if (ppoll(fds, PQZ_COUNT(fds), &wait, NULL) < 0 && errno != EINTR)
        return pqz_fail_errno(PQZ_EFAILED, "wait for", "the lab's server");
    if (fds[0].revents) PQZ_TRY(read_datagram(net));
    return fds[1].revents ? read_stream(net) : PQZ_OK;
}

static double next_due(const direction *d) {
    const packet *p = next_packet(d);
    return p ? p->due : INFINITY;
}

pqz_status pqz_net_receive(pqz_net *net, double deadline, pqz_bytes *message) {
    for (*message = (pqz_bytes){0}; !message->len;) {
        PQZ_TRY(listen_until(net, fmin(deadline, fmin(next_due(&net->up), next_due(&net->down)))));
        direction *d = next_due(&net->up) <= next_due(&net->down) ? &net->up : &net->down;
        const packet *next = next_packet(d);
        double now = pqz_now_seconds();
        if (!next || next->due > now) {
            if (now >= deadline) break;
            continue;
        }
        d->arrived++;
        if (d == &net->up)
            PQZ_TRY(reach_server(net, *next));
        else
            *message = reach_requester(net, *next);
    }
    return PQZ_OK;
}
