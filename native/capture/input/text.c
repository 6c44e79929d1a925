/* The formats that have a query on each line: BIND's query log, and dnsperf's list of names. */
#include <ctype.h>
#include <time.h>

#include "capture/input/format.h"
#include "rdata/types.h"
#include "response/questions.h"

enum {
    BUFFER_BYTES = 1 << 16, /* a longer line is read as several, none of which holds a query */
    LINES_AT_ONCE = 256,
    STAMP_BYTES_MAX = 40,
    LINES_JUDGED = 1000,
};

typedef struct text_file {
    pqz_bytes unread;
    bool ended, after_carriage_return;
    uint64_t line_number;
    /* The latest time as it was written, up to its seconds, and what it meant. */
    char stamp[STAMP_BYTES_MAX];
    size_t stamp_len;
    int64_t stamp_seconds;
    uint8_t buffer[BUFFER_BYTES];
} text_file;

static pqz_bytes after(pqz_bytes bytes, size_t skipped) {
    return (pqz_bytes){bytes.data + skipped, bytes.len - skipped};
}

static pqz_bytes without_byte_order_mark(pqz_bytes text) {
    return pqz_bytes_begin_with(text, "\xef\xbb\xbf", 3) ? after(text, 3) : text;
}

/* What comes before the first `separator`, or all of the text. Both are taken off `text`. */
static pqz_bytes take_until(pqz_bytes *text, char separator) {
    const uint8_t *end = text->len ? memchr(text->data, separator, text->len) : NULL;
    pqz_bytes taken = {text->data, end ? (size_t)(end - text->data) : text->len};
    *text = after(*text, taken.len + (end != NULL));
    return taken;
}

/* The length of the first line, which LF or CR ends. It is text.len if neither does. */
static size_t line_len(pqz_bytes text) {
    size_t len = 0;
    while (len < text.len && text.data[len] != '\n' && text.data[len] != '\r')
        len++;
    return len;
}

/* Takes the first line off a text that is all in memory. */
static pqz_bytes take_line(pqz_bytes *text) {
    pqz_bytes line = {text->data, line_len(*text)};
    *text = after(*text, PQZ_MIN(line.len + 1, text->len));
    return line;
}

/* Returns false at the end of the file. The line lasts until the next call. */
static bool next_line(pqz_input *input, pqz_bytes *line) {
    text_file *file = input->state;
    size_t len = line_len(file->unread);
    if (len == file->unread.len && !file->ended && len < sizeof file->buffer) {
        memmove(file->buffer, file->unread.data, len);
        size_t got = pqz_stream_read(&input->stream, file->buffer + len, sizeof file->buffer - len);
        file->ended = len + got < sizeof file->buffer;
        file->unread = (pqz_bytes){file->buffer, len + got};
        if (!file->line_number) file->unread = without_byte_order_mark(file->unread);
        len = line_len(file->unread);
    }
    if (!file->unread.len) return false;
    bool has_end = len < file->unread.len;
    if (!has_end && file->ended && input->stream.ending.kind != PQZ_WHOLE) return false;
    bool rest_of_crlf = file->after_carriage_return && file->unread.data[0] == '\n';
    file->line_number += !rest_of_crlf;
    file->after_carriage_return = has_end && file->unread.data[len] == '\r';
    *line = (pqz_bytes){file->unread.data, len};
    file->unread = after(file->unread, len + has_end);
    return true;
}

static void skip_bad_line(pqz_input *input) {
    const text_file *file = input->state;
    pqz_intake_skip(input->intake, PQZ_SKIP_MALFORMED);
    if (!input->text.bad_line) input->text.bad_line = file->line_number;
}

static pqz_status open_text(pqz_input *input) {
    text_file *file = input->state = pqz_alloc(1, sizeof *file);
    file->unread.data = file->buffer;
    return PQZ_OK;
}

static bool advance_text(pqz_input *input, void (*take)(pqz_input *, pqz_bytes)) {
    pqz_bytes line;
    for (int i = 0; i < LINES_AT_ONCE; i++) {
        if (!next_line(input, &line)) return false;
        if (line.len) take(input, line);
    }
    return true;
}

static void close_text(pqz_input *input) {
    free(input->state);
}

/* dnsperf's list: "www.example.com A". */

static const char *parse_listed(pqz_bytes line, pqz_question_line *out) {
    return pqz_question_parse_line((const char *)line.data, line.len, out);
}

/* At least half of the first lines must be questions, so that a title on top does no harm. */
static bool is_name_list(pqz_bytes head) {
    size_t questions = 0, others = 0;
    for (head = without_byte_order_mark(head); head.len && questions + others < LINES_JUDGED;) {
        pqz_question_line parsed;
        if (parse_listed(take_line(&head), &parsed))
            others++;
        else
            questions += !parsed.empty;
    }
    return questions && questions >= others;
}

static void take_listed(pqz_input *input, pqz_bytes line) {
    pqz_question_line parsed;
    const char *fault = parse_listed(line, &parsed);
    if (fault) skip_bad_line(input);
    if (fault || parsed.empty) return;
    pqz_found found = {.name = {parsed.name, pqz_name_len(parsed.name)},
                       .type = parsed.type,
                       .class = parsed.class,
                       .udp_size = PQZ_ANY_UDP_SIZE,
                       .flags = PQZ_ASKED_DNSSEC_OK | PQZ_ASKED_SIZE_UNKNOWN};
    pqz_intake_query(input->intake, &found, &(pqz_arrival){.time = PQZ_NO_TIME});
}

static bool advance_list(pqz_input *input) {
    return advance_text(input, take_listed);
}

const pqz_format pqz_name_list_format = {"name-list", is_name_list, open_text, advance_list,
                                         close_text};

/* BIND's log: "TIME ... client 192.0.2.1#5300 (NAME): query: NAME IN A -E(0)DK (192.0.2.53)". */

static const char query_marker[] = ": query: ";

static const struct {
    const char *pattern;
    bool has_year;
} time_forms[] = {
    {"%d-%b-%Y %T", true}, /* BIND's own */
    {"%Y-%m-%dT%T", true}, /* ISO 8601, from BIND, rsyslog or journalctl */
    {"%b %e %T", false},   /* traditional syslog */
};

/* What follows the marker, or nothing if the line has none. */
static pqz_bytes logged_query(pqz_bytes line) {
    const uint8_t *marker = memmem(line.data, line.len, query_marker, strlen(query_marker));
    if (!marker) return (pqz_bytes){0};
    return after(line, (size_t)(marker - line.data) + strlen(query_marker));
}

/* The flags are + or - for recursion, E(version) for EDNS, T for TCP, D for DO, and K or V for a
 * cookie. Others say nothing about the response's size. */
static bool parse_flags(pqz_bytes flags, pqz_found *out, bool *by_tcp) {
    if (!flags.len || (flags.data[0] != '+' && flags.data[0] != '-')) return false;
    for (size_t i = 1; i < flags.len; i++) {
        uint8_t flag = flags.data[i];
        if (flag == 'E') out->udp_size = PQZ_ANY_UDP_SIZE, out->flags |= PQZ_ASKED_SIZE_UNKNOWN;
        if (flag == 'D') out->flags |= PQZ_ASKED_DNSSEC_OK;
        if (flag == 'K' || flag == 'V') out->flags |= PQZ_ASKED_COOKIE;
        *by_tcp |= flag == 'T';
    }
    return true;
}

/* A mnemonic that pqzone does not know is taken as a type that the zone has no records of. */
static uint16_t logged_type(pqz_bytes word) {
    static const struct {
        char mnemonic[6];
        uint16_t type;
    } meta_types[] = {{"ANY", PQZ_TYPE_ANY}, {"AXFR", PQZ_TYPE_AXFR}, {"IXFR", PQZ_TYPE_IXFR}};
    uint16_t type = UINT16_MAX;
    if (pqz_type_parse((const char *)word.data, word.len, &type)) return type;
    for (size_t i = 0; i < PQZ_COUNT(meta_types); i++) {
        const char *mnemonic = meta_types[i].mnemonic;
        if (word.len == strlen(mnemonic) && pqz_bytes_begin_with(word, mnemonic, word.len))
            return meta_types[i].type;
    }
    return UINT16_MAX;
}

static bool parse_logged(pqz_bytes query, uint8_t name[PQZ_NAME_MAX], pqz_found *out,
                         bool *by_tcp) {
    pqz_bytes name_text = take_until(&query, ' '), class = take_until(&query, ' ');
    pqz_bytes type = take_until(&query, ' '), flags = take_until(&query, ' ');
    *out = (pqz_found){.udp_size = PQZ_NO_EDNS};
    /* The server's address follows the flags, so a line without it may have lost some of them. */
    if (!query.len || !name_text.len || !parse_flags(flags, out, by_tcp) ||
        pqz_name_parse((const char *)name_text.data, name_text.len, (const uint8_t *)"", name))
        return false;
    out->name = (pqz_bytes){name, pqz_name_len(name)};
    out->class = class.len == 2 && pqz_bytes_begin_with(class, "IN", 2) ? PQZ_CLASS_IN : 0;
    out->type = logged_type(type);
    return true;
}

/* A general log may have any number of other lines, so one query is enough. */
static bool is_query_log(pqz_bytes head) {
    uint8_t name[PQZ_NAME_MAX];
    while (head.len)
        if (parse_logged(logged_query(take_line(&head)), name, &(pqz_found){0}, &(bool){false}))
            return true;
    return false;
}

/* Reads the time that begins the line, up to its seconds, unless the line before had the same. */
static bool read_stamp(pqz_input *input, pqz_bytes line) {
    text_file *file = input->state;
    if (file->stamp_len && pqz_bytes_begin_with(line, file->stamp, file->stamp_len)) return true;
    memset(file->stamp, 0, sizeof file->stamp);
    memcpy(file->stamp, line.data, PQZ_MIN(line.len, sizeof file->stamp - 1));
    file->stamp_len = 0;
    for (size_t i = 0; i < PQZ_COUNT(time_forms); i++) {
        time_t now = time(NULL);
        struct tm parts;
        const char *end = strptime(file->stamp, time_forms[i].pattern, gmtime_r(&now, &parts));
        if (!end) continue;
        /* A date without a year is the latest such date, allowing a day for time zones. */
        if (!time_forms[i].has_year && timegm(&parts) > now + 86400) parts.tm_year--;
        input->text.lacks_year |= !time_forms[i].has_year;
        file->stamp_len = (size_t)(end - file->stamp);
        file->stamp_seconds = timegm(&parts);
        return true;
    }
    return false;
}

/* The seconds east of UTC that "Z", "+01:00" or "-0500" gives. Returns false for anything else. */
static bool read_time_zone(pqz_bytes text, long *offset_seconds) {
    if (!text.len || *text.data == ' ') return false;
    char zone[sizeof "+00:00"] = {0};
    memcpy(zone, text.data, PQZ_MIN(text.len, sizeof zone - 1));
    struct tm parts = {0};
    bool found = strptime(zone, "%z", &parts);
    *offset_seconds = parts.tm_gmtoff;
    return found;
}

static pqz_time logged_time(pqz_input *input, pqz_bytes line) {
    const text_file *file = input->state;
    if (!read_stamp(input, line)) return PQZ_NO_TIME;
    pqz_bytes rest = after(line, file->stamp_len);
    int64_t microseconds = 0, digit_worth = PQZ_SECOND;
    if (rest.len && *rest.data == '.')
        for (rest = after(rest, 1); rest.len && isdigit(*rest.data); rest = after(rest, 1))
            microseconds += (*rest.data - '0') * (digit_worth /= 10);
    long offset_seconds = 0;
    input->text.lacks_time_zone |= !read_time_zone(rest, &offset_seconds);
    return pqz_time_of(file->stamp_seconds - offset_seconds, microseconds);
}

static void take_logged(pqz_input *input, pqz_bytes line) {
    pqz_bytes query = logged_query(line);
    uint8_t name[PQZ_NAME_MAX];
    pqz_found found;
    pqz_arrival arrival = {0};
    if (!query.data) {
        pqz_intake_skip(input->intake, PQZ_SKIP_OTHER_LINE);
    } else if (!parse_logged(query, name, &found, &arrival.by_tcp)) {
        skip_bad_line(input);
    } else {
        arrival.time = logged_time(input, line);
        pqz_intake_query(input->intake, &found, &arrival);
    }
}

static bool advance_log(pqz_input *input) {
    return advance_text(input, take_logged);
}

const pqz_format pqz_query_log_format = {"bind-query-log", is_query_log, open_text, advance_log,
                                         close_text};
