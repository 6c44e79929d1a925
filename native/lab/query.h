/* The query parser: everything that the server learns from an untrusted message. */
#pragma once

#include "lab/wire.h"

enum { PQZ_OPTION_COOKIE = 10, PQZ_CLIENT_COOKIE_BYTES = 8 };

typedef enum pqz_query_kind {
    PQZ_QUERY_IGNORED,   /* it has no header or is a response, and gets no reply */
    PQZ_QUERY_REJECTED,  /* it gets only `rcode` */
    PQZ_QUERY_ORDINARY,  /* it has a `question` */
    PQZ_QUERY_FOLLOW_UP, /* it has `ranges` */
} pqz_query_kind;

/* A parsed query. Its pointers lead into the message. */
typedef struct pqz_query {
    pqz_query_kind kind;
    unsigned rcode;
    uint16_t id, flags;
    pqz_bytes asked; /* the question section; empty if it could not be read */
    pqz_question question;
    bool edns;
    bool compact_ok;       /* the CO flag (RFC 9824 §5.1) */
    const uint8_t *cookie; /* the client's, or NULL */
    size_t udp_size;       /* at least PQZ_UDP_MIN */
    pqz_bytes ranges;      /* one or more whole RRFRAGs without data */
} pqz_query;

pqz_query pqz_query_parse(pqz_bytes message);
