/* dnstap: protocol buffers, which protobuf-c decodes, in Frame Streams, which fstrm reads. */
#include <fstrm.h>

#include "capture/input/format.h"
#include "dnstap.pb-c.h"

enum {
    BUFFER_BYTES = 1 << 16,
    ARENA_BYTES = 1 << 18,
    CONTENT_TYPE_WITHIN_BYTES = 64,
    /* Types of event. Queries have odd numbers, and their responses the next even one. */
    RESOLVER_QUERY = 3,
    FORWARDER_QUERY = 7,
    /* The transports on which a response can be truncated. The others are streams. */
    TRANSPORT_UDP = 1,
    TRANSPORT_DNSCRYPT_UDP = 5,
};

static const char content_type[] = "protobuf:dnstap.Dnstap";

typedef struct dnstap_file {
    pqz_stream *stream;
    struct fstrm_reader *reader;
    bool ran_out; /* fstrm asked for bytes that the file does not have */
    size_t buffer_at, buffer_len, arena_used;
    uint8_t buffer[BUFFER_BYTES];
    /* protobuf-c allocates every field. One frame's fields go here, and are dropped together. */
    _Alignas(max_align_t) uint8_t arena[ARENA_BYTES];
} dnstap_file;

static bool is_dnstap(pqz_bytes head) {
    return pqz_bytes_begin_with(head, "\0\0\0\0", 4) &&
           memmem(head.data, PQZ_MIN(head.len, (size_t)CONTENT_TYPE_WITHIN_BYTES), content_type,
                  strlen(content_type));
}

/* Whether the file has more bytes, which are then in the buffer. */
static bool has_more(dnstap_file *file) {
    if (file->buffer_at < file->buffer_len) return true;
    file->buffer_at = 0;
    file->buffer_len = pqz_stream_read(file->stream, file->buffer, sizeof file->buffer);
    return file->buffer_len > 0;
}

static fstrm_res read_exactly(void *user, void *out, size_t len) {
    dnstap_file *file = user;
    for (size_t done = 0; done < len;) {
        if ((file->ran_out = !has_more(file))) return fstrm_res_failure;
        size_t taken = PQZ_MIN(len - done, file->buffer_len - file->buffer_at);
        memcpy((uint8_t *)out + done, file->buffer + file->buffer_at, taken);
        file->buffer_at += taken;
        done += taken;
    }
    return fstrm_res_success;
}

static fstrm_res do_nothing(void *user) {
    (void)user;
    return fstrm_res_success;
}

/* Begins a Frame Stream. A file has several if a server appended to it, or if files were joined. */
static void start_reader(dnstap_file *file) {
    struct fstrm_rdwr *io = fstrm_rdwr_init(file);
    fstrm_rdwr_set_open(io, do_nothing);
    fstrm_rdwr_set_close(io, do_nothing);
    fstrm_rdwr_set_read(io, read_exactly);
    fstrm_reader_destroy(&file->reader);
    if (!(file->reader = fstrm_reader_init(NULL, &io))) pqz_out_of_memory();
}

static pqz_status open_dnstap(pqz_input *input) {
    dnstap_file *file = input->state = pqz_alloc(1, sizeof *file);
    file->stream = &input->stream;
    start_reader(file);
    return PQZ_OK;
}

static void *arena_alloc(void *user, size_t size) {
    dnstap_file *file = user;
    size = (size + sizeof(max_align_t) - 1) / sizeof(max_align_t) * sizeof(max_align_t);
    if (size > sizeof file->arena - file->arena_used) return NULL;
    file->arena_used += size;
    return file->arena + file->arena_used - size;
}

static void arena_free(void *user, void *memory) {
    (void)user, (void)memory;
}

static void take_event(pqz_intake *intake, const Pqz__Event *event) {
    pqz_bytes client = {event->client_address.data, event->client_address.len};
    pqz_arrival arrival = {.time = PQZ_NO_TIME, .source = client, .destination = client};
    arrival.surely_dns = true;
    arrival.by_tcp = event->has_transport && event->transport != TRANSPORT_UDP &&
                     event->transport != TRANSPORT_DNSCRYPT_UDP;
    bool is_query = event->type % 2;
    if (is_query && event->has_query_seconds)
        arrival.time = pqz_time_of((int64_t)event->query_seconds, event->query_nanoseconds / 1000);
    else if (event->has_response_seconds)
        arrival.time =
            pqz_time_of((int64_t)event->response_seconds, event->response_nanoseconds / 1000);

    ProtobufCBinaryData message = is_query ? event->query : event->response;
    if (event->type == RESOLVER_QUERY || event->type == FORWARDER_QUERY)
        pqz_intake_skip(intake, PQZ_SKIP_OUTGOING);
    else if (!message.len)
        pqz_intake_skip(intake, is_query ? PQZ_SKIP_INCOMPLETE : PQZ_SKIP_RESPONSE);
    else
        pqz_intake_message(intake, (pqz_bytes){message.data, message.len}, &arrival);
}

static bool advance_dnstap(pqz_input *input) {
    dnstap_file *file = input->state;
    const uint8_t *data;
    size_t len;
    fstrm_res result = fstrm_reader_read(file->reader, &data, &len);
    if (result == fstrm_res_stop) {
        if (!has_more(file)) return false;
        start_reader(file);
        return true;
    }
    if (result != fstrm_res_success) {
        pqz_stream_end(&input->stream, file->ran_out ? PQZ_CUT_OFF : PQZ_DAMAGED,
                       file->ran_out ? NULL : "a frame cannot be read");
        return false;
    }
    file->arena_used = 0;
    ProtobufCAllocator arena = {arena_alloc, arena_free, file};
    const Pqz__Frame *frame = pqz__frame__unpack(&arena, len, data);
    if (frame && frame->event)
        take_event(input->intake, frame->event);
    else
        pqz_intake_skip(input->intake, PQZ_SKIP_MALFORMED);
    return true;
}

static void close_dnstap(pqz_input *input) {
    dnstap_file *file = input->state;
    fstrm_reader_destroy(&file->reader);
    free(file);
}

const pqz_format pqz_dnstap_format = {"dnstap", is_dnstap, open_dnstap, advance_dnstap,
                                      close_dnstap};
