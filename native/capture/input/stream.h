/* The bytes of one file or pipe, decompressed if they are gzip, xz or zstd. */
#pragma once

#include "util/buf.h"
#include "util/status.h"

typedef struct pqz_codec pqz_codec;

/* Why a file's reading ended early. What came before that point is still used. */
typedef struct pqz_ending {
    enum { PQZ_WHOLE, PQZ_CUT_OFF, PQZ_DAMAGED } kind;
    char detail[256];
} pqz_ending;

typedef struct pqz_stream {
    const char *path;
    int fd;
    uint64_t file_bytes, bytes; /* how many have been read, before and after decompression */
    uint64_t max_bytes;         /* past this many, the stream ends and sets `too_long` */
    bool too_long;
    int read_errno; /* not 0 if the system could not read the file */
    pqz_ending ending;

    const pqz_codec *codec; /* NULL for a plain file */
    void *decoder;
    bool file_ended, ended, between_frames;
    pqz_buf raw, head;
    pqz_bytes raw_left, head_left;
} pqz_stream;

/* Opens `path`, or standard input for "-", and reads ahead into `head`, which is for recognising
 * the format. pqz_stream_read still starts at the first byte. Close it whatever this returns. */
pqz_status pqz_stream_open(const char *path, uint64_t max_bytes, pqz_stream *out);
/* Returns fewer than `len` bytes only at the end. */
size_t pqz_stream_read(pqz_stream *stream, void *out, size_t len);
/* Records why the reading ends early. The first reason is kept. `detail` may be NULL. */
void pqz_stream_end(pqz_stream *stream, int kind, const char *detail);
void pqz_stream_close(pqz_stream *stream);

static inline bool pqz_bytes_begin_with(pqz_bytes bytes, const char *start, size_t len) {
    return bytes.len >= len && memcmp(bytes.data, start, len) == 0;
}
