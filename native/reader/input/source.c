#include "reader/input/source.h"

#include <assert.h>
#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "reader/input/sniff.h"
#include "util/run.h"

/* Bytes that were read ahead of their use. */
typedef struct {
    size_t at, len;
    uint8_t data[64 << 10];
} window;

struct pqz_source {
    int fd;
    const char *name;
    pqz_quota *quota;
    uint64_t file_bytes, file_done; /* the size is 0 for a pipe */
    uint64_t plain_done;
    bool gzip, within_member;
    z_stream inflater;
    const char *encoding; /* NULL: the bytes need no decoding */
    iconv_t decoder;
    window packed, plain;
};

typedef pqz_status read_fn(pqz_source *source, uint8_t *into, size_t room, size_t *got);

/* Keeps what is unused, and reads until the window is full or the input ends. */
static pqz_status fill(pqz_source *source, window *ahead, read_fn *read_more) {
    ahead->len -= ahead->at;
    memmove(ahead->data, ahead->data + ahead->at, ahead->len);
    ahead->at = 0;
    for (size_t got = 1; got && ahead->len < sizeof ahead->data; ahead->len += got)
        PQZ_TRY(read_more(source, ahead->data + ahead->len, sizeof ahead->data - ahead->len, &got));
    return PQZ_OK;
}

static size_t drain(window *ahead, void *into, size_t room) {
    size_t len = PQZ_MIN(room, ahead->len - ahead->at);
    memcpy(into, ahead->data + ahead->at, len);
    ahead->at += len;
    return len;
}

static pqz_status read_file(pqz_source *source, uint8_t *into, size_t room, size_t *got) {
    ssize_t len;
    while ((len = read(source->fd, into, room)) < 0)
        if (errno != EINTR) return pqz_fail_errno(PQZ_EINPUT, "read", source->name);
    *got = (size_t)len;
    source->file_done += *got;
    pqz_progress("read", source->file_done, source->file_bytes);
    return PQZ_OK;
}

static pqz_status refuse_gzip(const pqz_source *source, const char *fault) {
    return pqz_fail_at(PQZ_EINPUT, source->name, 0, "Download or compress the zone again.",
                       "The gzip data is %s.", fault);
}

/* Inflates the next bytes. A gzip file may hold several members, and may end in zeros. */
static pqz_status read_gzip(pqz_source *source, uint8_t *into, size_t room, size_t *got) {
    window *packed = &source->packed;
    z_stream *stream = &source->inflater;
    for (*got = 0; !*got;) {
        if (packed->at == packed->len) PQZ_TRY(fill(source, packed, read_file));
        if (!source->within_member) {
            if (!packed->len) return PQZ_OK;
            while (packed->at < packed->len && !packed->data[packed->at])
                packed->at++;
            if (packed->at == packed->len) continue;
            inflateReset(stream);
        }
        stream->next_in = packed->data + packed->at;
        stream->avail_in = (uInt)(packed->len - packed->at);
        stream->next_out = into;
        stream->avail_out = (uInt)room;
        int result = inflate(stream, Z_NO_FLUSH);
        if (result == Z_MEM_ERROR) pqz_out_of_memory();
        if (result == Z_BUF_ERROR) return refuse_gzip(source, "truncated: it ends too soon");
        if (result != Z_OK && result != Z_STREAM_END) return refuse_gzip(source, "damaged");
        source->within_member = result == Z_OK;
        packed->at = packed->len - stream->avail_in;
        *got = room - stream->avail_out;
    }
    return PQZ_OK;
}

static pqz_status refuse_size(const pqz_source *source, const char *verb, const char *remedy) {
    uint64_t max = source->quota->max_bytes;
    bool whole_gibibytes = max % (1 << 30) == 0;
    return pqz_fail_at(PQZ_EINPUT, source->name, 0, remedy,
                       "The zone%s %s larger than the limit of %" PRIu64 " %s.",
                       source->gzip ? ", once inflated," : "", verb,
                       whole_gibibytes ? max >> 30 : max, whole_gibibytes ? "GiB" : "bytes");
}

static pqz_status check_quota(const pqz_source *source, uint64_t bytes) {
    if (bytes <= source->quota->max_bytes) return PQZ_OK;
    return refuse_size(source, "is",
                       "Use a smaller zone, or raise the limit with PQZONE_MAX_ZONE_BYTES.");
}

/* Refuses early a file that is inflating so fast that it would pass the limit. Gzip does not state
 * a size over 4 GiB, and inflating up to the limit would take a minute. */
static pqz_status check_inflation(const pqz_source *source) {
    enum { SAMPLE_BYTES = 64 << 20, BOMB_RATIO = 100 };
    if (source->plain_done < SAMPLE_BYTES) return PQZ_OK;
    /* What was read ahead counts as used, which errs towards going on. */
    uint64_t ratio = source->plain_done / source->file_done;
    if (ratio < BOMB_RATIO || source->file_bytes <= source->quota->max_bytes / ratio) return PQZ_OK;
    return refuse_size(source, "would at its present rate be",
                       "Give it uncompressed, or raise the limit with PQZONE_MAX_ZONE_BYTES.");
}

/* Reads the file's next bytes, inflated but not decoded, and counts them against the quota. */
static pqz_status read_plain(pqz_source *source, uint8_t *into, size_t room, size_t *got) {
    if (source->gzip)
        PQZ_TRY(read_gzip(source, into, room, got));
    else if (!(*got = drain(&source->packed, into, room)))
        PQZ_TRY(read_file(source, into, room, got));
    source->plain_done += *got;
    PQZ_TRY(check_inflation(source));
    return check_quota(source, source->quota->used_bytes += *got);
}

/* Reads the next bytes of a UTF-16 or UTF-32 file as UTF-8. */
static pqz_status read_decoded(pqz_source *source, char *into, size_t room, size_t *got) {
    window *plain = &source->plain;
    if (plain->len - plain->at < 4) PQZ_TRY(fill(source, plain, read_plain));
    char *from = (char *)plain->data + plain->at, *to = into;
    size_t left = plain->len - plain->at;
    iconv(source->decoder, &from, &left, &to, &room);
    plain->at = plain->len - left;
    *got = (size_t)(to - into);
    if (*got || !left) return PQZ_OK;
    return pqz_fail_at(PQZ_EINPUT, source->name, 0, "Save the zone again, as UTF-8.",
                       "The file begins as %s text, but does not go on as such.", source->encoding);
}

pqz_status pqz_source_read(pqz_source *source, char *into, size_t room, size_t *got) {
    assert(room >= 4);
    if (source->encoding) return read_decoded(source, into, room, got);
    *got = drain(&source->plain, into, room);
    return *got ? PQZ_OK : read_plain(source, (uint8_t *)into, room, got);
}

static pqz_status choose_decoder(pqz_source *source) {
    pqz_bytes head = {source->plain.data, source->plain.len};
    const char *encoding = pqz_sniff_encoding(head);
    const pqz_other_format *format = pqz_sniff_binary(head, encoding != NULL);
    if (format) return pqz_refuse_format(source->name, format);
    if (!encoding) return PQZ_OK;
    source->decoder = iconv_open("UTF-8", encoding);
    if ((intptr_t)source->decoder == -1)
        return pqz_fail_at(PQZ_EINPUT, source->name, 0, "Save the zone as UTF-8.",
                           "The file is %s text, which this system cannot decode.", encoding);
    source->encoding = encoding;
    return PQZ_OK;
}

pqz_status pqz_source_open(int fd, const char *name, pqz_quota *quota, pqz_source **out) {
    pqz_source *source = *out = pqz_alloc(1, sizeof *source);
    source->fd = fd;
    source->name = name;
    source->quota = quota;
    struct stat file;
    if (fstat(fd, &file) == 0 && S_ISREG(file.st_mode)) source->file_bytes = (uint64_t)file.st_size;

    PQZ_TRY(fill(source, &source->packed, read_file));
    source->gzip = source->packed.len >= 2 && pqz_get16(source->packed.data) == 0x1f8b;
    if (source->gzip && inflateInit2(&source->inflater, 16 + MAX_WBITS) != Z_OK)
        pqz_out_of_memory();
    if (!source->gzip) PQZ_TRY(check_quota(source, quota->used_bytes + source->file_bytes));
    PQZ_TRY(fill(source, &source->plain, read_plain));
    return choose_decoder(source);
}

void pqz_source_close(pqz_source *source) {
    if (source->gzip) inflateEnd(&source->inflater);
    if (source->encoding) iconv_close(source->decoder);
    close(source->fd);
    free(source);
}
