/* The emulated link between the requester and a server on loopback.
 *
 * Every message goes through real sockets. The link holds it back for as long as its packets would
 * take: each direction is a queue with a bandwidth, followed by half the round-trip time. TCP's
 * handshake, segments, ACKs and slow start are played out packet by packet around the bytes that
 * the real connection carries. One link serves one delivery, with at most one connection. */
#pragma once

#include "lab/client.h"

typedef struct pqz_net_params {
    double rtt_seconds;
    double bytes_per_second; /* INFINITY for no limit */
    unsigned lose_datagram;  /* which of the server's never arrives, counted from 1; 0 for none */
} pqz_net_params;

typedef struct pqz_traffic {
    /* The longest chain of packets in which each was sent because the one before had arrived. */
    unsigned round_trips;
    uint64_t packets, ip_bytes;
    uint64_t dns_bytes; /* what the sockets carried */
} pqz_traffic;

typedef struct pqz_net pqz_net;

/* Close *out whether or not this succeeds. */
pqz_status pqz_net_open(pqz_net_params params, uint16_t port, pqz_net **out);
/* Returns all the traffic, with the packets that close a connection. */
pqz_traffic pqz_net_close(pqz_net *net);

void pqz_net_send_udp(pqz_net *net, pqz_bytes message);
/* Connects, then sends. From then on only that connection's response is delivered. */
void pqz_net_send_tcp(pqz_net *net, pqz_bytes message);
/* Runs the link until a message reaches the requester, or gives an empty one at the deadline, which
 * is on the clock of pqz_now_seconds. The message lasts until the next call. */
pqz_status pqz_net_receive(pqz_net *net, double deadline, pqz_bytes *message);
