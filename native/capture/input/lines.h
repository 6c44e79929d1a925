/* What the formats that have a query on each line share. A line ends with LF, CR or both. */
#pragma once

#include "capture/input/format.h"

enum {
    /* A longer line is read as several, none of which holds a query. */
    PQZ_LINE_BYTES_MAX = 1 << 16,
};

/* The state of a text format begins with this. Zeroed, it is ready. */
typedef struct pqz_lines {
    size_t at, len; /* the part of the buffer that is still to be read */
    bool ended, after_carriage_return, lacks_end;
    uint64_t number;
    uint8_t buffer[PQZ_LINE_BYTES_MAX];
} pqz_lines;

/* Calls `take` with each of the next few lines that are not empty. Returns false at the end. */
bool pqz_lines_advance(pqz_input *input, void (*take)(pqz_input *, pqz_bytes line));
/* Skips the current line, and notes its number if it is the first malformed one. If it is the last
 * line and has no line end, the file is taken to be cut off. */
void pqz_lines_skip(pqz_input *input, pqz_skip reason);
void pqz_lines_close(pqz_input *input);

/* For recognising a format: takes the first line off a text that is all in memory. */
pqz_bytes pqz_take_line(pqz_bytes *text);
pqz_bytes pqz_without_byte_order_mark(pqz_bytes text);
