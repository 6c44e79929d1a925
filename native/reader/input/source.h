/* A zone file as a stream of text: inflated if it is gzip, and in UTF-8 if it was UTF-16 or -32. */
#pragma once

#include "util/buf.h"
#include "util/status.h"

/* Shared by a zone and the files that it includes. Bytes are counted after inflating. */
typedef struct pqz_quota {
    uint64_t used_bytes, max_bytes;
} pqz_quota;

typedef struct pqz_source pqz_source;

/* Takes over `fd`. `name` and `quota` must outlive the source. Refuses files of known binary
 * formats. Close *out whether or not this succeeds. */
pqz_status pqz_source_open(int fd, const char *name, pqz_quota *quota, pqz_source **out);
/* Reads at most `room` bytes, which is at least 4. *got is 0 only at the end. */
pqz_status pqz_source_read(pqz_source *source, char *into, size_t room, size_t *got);
void pqz_source_close(pqz_source *source);
