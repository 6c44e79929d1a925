#include "capture/input/stream.h"

#include <errno.h>
#include <fcntl.h>
#include <lzma.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>

enum {
    RAW_BYTES = 1 << 17,
    HEAD_BYTES = 1 << 20,
    MAGIC_BYTES = 6,
    XZ_MEMORY_BYTES = 128 << 20, /* xz -9 needs 65 MiB; zstd has the same limit by default */
    GZIP_WINDOW_BITS = 16 + MAX_WBITS,
};

typedef struct room {
    uint8_t *data;
    size_t len;
} room;

/* `step` decodes some of `in` into `out`, advances both, and returns NULL or what is wrong. It sets
 * *frame_ended if the file could end here. Another frame may follow, as after `cat a.gz b.gz`. */
struct pqz_codec {
    const char *magic;
    size_t magic_len;
    void *(*open)(void);
    const char *(*step)(void *decoder, pqz_bytes *in, room *out, bool *frame_ended);
    void (*close)(void *decoder);
};

static void *gzip_open(void) {
    z_stream *z = pqz_alloc(1, sizeof *z);
    if (inflateInit2(z, GZIP_WINDOW_BITS) != Z_OK) pqz_out_of_memory();
    return z;
}

static const char *gzip_step(void *decoder, pqz_bytes *in, room *out, bool *frame_ended) {
    z_stream *z = decoder;
    z->next_in = in->data, z->avail_in = (uInt)in->len;
    z->next_out = out->data, z->avail_out = (uInt)out->len;
    int result = inflate(z, Z_NO_FLUSH);
    *in = (pqz_bytes){z->next_in, z->avail_in};
    *out = (room){z->next_out, z->avail_out};
    if ((*frame_ended = result == Z_STREAM_END)) inflateReset(z);
    if (*frame_ended || result == Z_OK || result == Z_BUF_ERROR) return NULL;
    return "the gzip data is corrupt";
}

static void gzip_close(void *decoder) {
    inflateEnd(decoder);
    free(decoder);
}

static void xz_restart(lzma_stream *xz) {
    if (lzma_stream_decoder(xz, XZ_MEMORY_BYTES, 0) != LZMA_OK) pqz_out_of_memory();
}

static void *xz_open(void) {
    lzma_stream *xz = pqz_alloc(1, sizeof *xz);
    xz_restart(xz);
    return xz;
}

static const char *xz_step(void *decoder, pqz_bytes *in, room *out, bool *frame_ended) {
    lzma_stream *xz = decoder;
    xz->next_in = in->data, xz->avail_in = in->len;
    xz->next_out = out->data, xz->avail_out = out->len;
    lzma_ret result = lzma_code(xz, LZMA_RUN);
    *in = (pqz_bytes){xz->next_in, xz->avail_in};
    *out = (room){xz->next_out, xz->avail_out};
    if ((*frame_ended = result == LZMA_STREAM_END)) xz_restart(xz);
    if (*frame_ended || result == LZMA_OK || result == LZMA_BUF_ERROR) return NULL;
    return result == LZMA_MEMLIMIT_ERROR ? "the xz data needs over 128 MiB of memory to decompress"
                                         : "the xz data is corrupt";
}

static void xz_close(void *decoder) {
    lzma_end(decoder);
    free(decoder);
}

static void *zstd_open(void) {
    ZSTD_DStream *zstd = ZSTD_createDStream();
    if (!zstd) pqz_out_of_memory();
    return zstd;
}

static const char *zstd_step(void *decoder, pqz_bytes *in, room *out, bool *frame_ended) {
    ZSTD_inBuffer from = {in->data, in->len, 0};
    ZSTD_outBuffer to = {out->data, out->len, 0};
    size_t result = ZSTD_decompressStream(decoder, &to, &from);
    *in = (pqz_bytes){in->data + from.pos, in->len - from.pos};
    *out = (room){out->data + to.pos, out->len - to.pos};
    *frame_ended = result == 0;
    return ZSTD_isError(result) ? ZSTD_getErrorName(result) : NULL;
}

static void zstd_close(void *decoder) {
    ZSTD_freeDStream(decoder);
}

static const pqz_codec codecs[] = {
    {"\x1f\x8b", 2, gzip_open, gzip_step, gzip_close},
    {"\xfd\x37\x7a\x58\x5a\x00", 6, xz_open, xz_step, xz_close},
    {"\x28\xb5\x2f\xfd", 4, zstd_open, zstd_step, zstd_close},
    {"\x50\x2a\x4d\x18", 4, zstd_open, zstd_step, zstd_close}, /* pzstd's skippable first frame */
};

/* Returns fewer than `len` bytes only at the end of the file. */
static size_t read_file(pqz_stream *stream, uint8_t *out, size_t len) {
    size_t done = 0;
    while (done < len && !stream->file_ended) {
        ssize_t got = read(stream->fd, out + done, len - done);
        if (got < 0 && errno == EINTR) continue;
        if (got < 0) stream->read_errno = errno;
        if (got > 0) done += (size_t)got;
        stream->file_ended = got <= 0;
    }
    stream->file_bytes += done;
    return done;
}

/* Moves up to `len` bytes from the front of `from`, and returns how many. */
static size_t take(pqz_bytes *from, uint8_t *out, size_t len) {
    len = PQZ_MIN(len, from->len);
    if (!len) return 0;
    memcpy(out, from->data, len);
    *from = pqz_bytes_after(*from, len);
    return len;
}

static size_t decompress(pqz_stream *stream, uint8_t *out, size_t len) {
    room left = {out, len};
    while (left.len && !stream->ended) {
        pqz_bytes *in = &stream->raw_left;
        if (!in->len)
            *in = (pqz_bytes){stream->raw.data, read_file(stream, stream->raw.data, RAW_BYTES)};
        while (stream->between_frames && in->len && !*in->data) /* zeros may pad a frame */
            in->data++, in->len--;
        bool no_input = !in->len && stream->file_ended;
        if (stream->between_frames && !in->len) {
            stream->ended = no_input;
            continue;
        }
        size_t room_before = left.len;
        const char *fault =
            stream->codec->step(stream->decoder, in, &left, &stream->between_frames);
        bool stuck = no_input && left.len == room_before && !stream->between_frames;
        if (fault || stuck) pqz_stream_end(stream, fault ? PQZ_DAMAGED : PQZ_CUT_OFF, fault);
        stream->ended = fault || stuck;
    }
    return len - left.len;
}

/* Reads on from the end of the head. */
static size_t read_more(pqz_stream *stream, uint8_t *out, size_t len) {
    if (stream->too_long) return 0;
    size_t done = stream->codec ? decompress(stream, out, len) : take(&stream->raw_left, out, len);
    if (!stream->codec) done += read_file(stream, out + done, len - done);
    stream->bytes += done;
    stream->too_long = stream->bytes > stream->max_bytes;
    return done;
}

pqz_status pqz_stream_open(const char *path, uint64_t max_bytes, pqz_stream *out) {
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    *out = (pqz_stream){.path = path, .fd = fd, .max_bytes = max_bytes};
    if (fd < 0) return pqz_fail_errno(PQZ_EINPUT, "open", path);
    uint8_t *raw = pqz_buf_room(&out->raw, RAW_BYTES);
    out->raw_left = (pqz_bytes){raw, read_file(out, raw, MAGIC_BYTES)};
    for (size_t i = 0; i < PQZ_COUNT(codecs); i++)
        if (pqz_bytes_begin_with(out->raw_left, codecs[i].magic, codecs[i].magic_len))
            out->codec = &codecs[i];
    if (out->codec) out->decoder = out->codec->open();
    out->head.len = read_more(out, pqz_buf_room(&out->head, HEAD_BYTES), HEAD_BYTES);
    out->head_left = pqz_buf_bytes(&out->head);
    return PQZ_OK;
}

size_t pqz_stream_read(pqz_stream *stream, void *out, size_t len) {
    size_t done = take(&stream->head_left, out, len);
    return done == len ? len : done + read_more(stream, (uint8_t *)out + done, len - done);
}

void pqz_stream_end(pqz_stream *stream, int kind, const char *detail) {
    if (stream->ending.kind != PQZ_WHOLE) return;
    stream->ending.kind = kind;
    snprintf(stream->ending.detail, sizeof stream->ending.detail, "%s", detail ? detail : "");
}

void pqz_stream_close(pqz_stream *stream) {
    if (stream->codec) stream->codec->close(stream->decoder);
    if (stream->path && stream->fd >= 0) close(stream->fd);
    pqz_buf_free(&stream->raw);
    pqz_buf_free(&stream->head);
    *stream = (pqz_stream){0};
}
