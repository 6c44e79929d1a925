#include "capture/input/lines.h"

enum { LINES_AT_ONCE = 256 };

pqz_bytes pqz_without_byte_order_mark(pqz_bytes text) {
    return pqz_bytes_begin_with(text, "\xef\xbb\xbf", 3) ? pqz_bytes_after(text, 3) : text;
}

/* The length of the first line. It is text.len if nothing ends the line. */
static size_t line_len(pqz_bytes text) {
    size_t len = 0;
    while (len < text.len && text.data[len] != '\n' && text.data[len] != '\r')
        len++;
    return len;
}

pqz_bytes pqz_take_line(pqz_bytes *text) {
    pqz_bytes line = {text->data, line_len(*text)};
    *text = pqz_bytes_after(*text, PQZ_MIN(line.len + 1, text->len));
    return line;
}

static pqz_bytes unread(const pqz_lines *lines) {
    return (pqz_bytes){lines->buffer + lines->at, lines->len - lines->at};
}

/* Moves what is unread to the front of the buffer, and fills the rest. */
static void refill(pqz_lines *lines, pqz_stream *stream) {
    size_t kept = lines->len - lines->at;
    memmove(lines->buffer, lines->buffer + lines->at, kept);
    lines->at = 0;
    lines->len = kept + pqz_stream_read(stream, lines->buffer + kept, sizeof lines->buffer - kept);
    lines->ended = lines->len < sizeof lines->buffer;
    if (!lines->number) lines->at = lines->len - pqz_without_byte_order_mark(unread(lines)).len;
}

/* Returns false at the end of the file. The line lasts until the next call. */
static bool next_line(pqz_lines *lines, pqz_stream *stream, pqz_bytes *line) {
    size_t len = line_len(unread(lines));
    if (len == unread(lines).len && !lines->ended && len < sizeof lines->buffer) {
        refill(lines, stream);
        len = line_len(unread(lines));
    }
    pqz_bytes text = unread(lines);
    bool has_end = len < text.len;
    lines->lacks_end = !has_end && lines->ended;
    if (!text.len || (lines->lacks_end && stream->ending.kind != PQZ_WHOLE)) return false;
    bool is_rest_of_crlf = lines->after_carriage_return && text.data[0] == '\n';
    lines->number += !is_rest_of_crlf;
    lines->after_carriage_return = has_end && text.data[len] == '\r';
    lines->at += len + has_end;
    *line = (pqz_bytes){text.data, len};
    return true;
}

bool pqz_lines_advance(pqz_input *input, void (*take)(pqz_input *, pqz_bytes line)) {
    pqz_bytes line;
    for (int i = 0; i < LINES_AT_ONCE; i++) {
        if (!next_line(input->state, &input->stream, &line)) return false;
        if (line.len) take(input, line);
    }
    return true;
}

void pqz_lines_skip(pqz_input *input, pqz_skip reason) {
    const pqz_lines *lines = input->state;
    pqz_intake_skip(input->intake, reason);
    if (lines->lacks_end)
        pqz_stream_end(&input->stream, PQZ_CUT_OFF, NULL);
    else if (reason == PQZ_SKIP_MALFORMED && !input->text.bad_line)
        input->text.bad_line = lines->number;
}

void pqz_lines_close(pqz_input *input) {
    free(input->state);
}
