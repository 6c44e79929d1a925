/* The formats in which queries are recorded. Each is one entry in the table in files.c. */
#pragma once

#include "capture/input/intake.h"
#include "capture/input/stream.h"

/* One file while it is read. */
typedef struct pqz_source {
    pqz_stream stream;
    pqz_intake *intake;
    void *state; /* the format's own */
    /* In a text format: the first line that should have held a query and did not, and why. */
    uint64_t bad_line;
    const char *bad_line_fault;
    bool lacks_time_zone, lacks_year;
} pqz_source;

typedef struct pqz_format {
    const char *name;
    /* Whether a file that begins with `head` is in this format. */
    bool (*recognises)(pqz_bytes head);
    /* Fails only if the file cannot be used at all. */
    pqz_status (*open)(pqz_source *source);
    /* Hands a few more packets, frames or lines to the intake. Returns false at the end. */
    bool (*advance)(pqz_source *source);
    /* Called after every `open`, even one that failed. */
    void (*close)(pqz_source *source);
} pqz_format;

extern const pqz_format pqz_pcap_format, pqz_pcapng_format, pqz_dnstap_format,
    pqz_query_log_format, pqz_name_list_format;
