/* BIND's query log. Its lines are like this, perhaps among others and after syslog's words:
 *
 *   02-Mar-2021 16:21:42.250 client 192.0.2.1#5300 (a.b): query: a.b IN A -E(0)DK (192.0.2.53) */
#include <ctype.h>
#include <time.h>

#include "capture/input/lines.h"
#include "response/questions.h"

enum { STAMP_BYTES_MAX = 40 };

typedef struct log_file {
    pqz_lines lines;
    /* The latest time as it was written, up to its seconds, and what it meant. */
    char stamp[STAMP_BYTES_MAX];
    size_t stamp_len;
    int64_t stamp_seconds;
} log_file;

static const char query_marker[] = ": query: ";

static const struct {
    const char *pattern;
    bool has_year;
} time_forms[] = {
    {"%d-%b-%Y %T", true}, /* BIND's own */
    {"%Y-%m-%dT%T", true}, /* ISO 8601, from BIND, rsyslog or journalctl */
    {"%b %e %T", false},   /* traditional syslog */
};

/* What comes before the first `separator`, or all of the text. Both are taken off `text`. */
static pqz_bytes take_until(pqz_bytes *text, char separator) {
    const uint8_t *end = text->len ? memchr(text->data, separator, text->len) : NULL;
    pqz_bytes taken = {text->data, end ? (size_t)(end - text->data) : text->len};
    *text = pqz_bytes_after(*text, taken.len + (end != NULL));
    return taken;
}

/* What follows the marker, or nothing if the line has none. */
static pqz_bytes logged_query(pqz_bytes line) {
    const uint8_t *marker = memmem(line.data, line.len, query_marker, strlen(query_marker));
    if (!marker) return pqz_bytes_after(line, line.len);
    return pqz_bytes_after(line, (size_t)(marker - line.data) + strlen(query_marker));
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
    /* A mnemonic that pqzone does not know is taken as a type that the zone has no records of. */
    if (!pqz_question_type_parse(type, &out->type)) out->type = UINT16_MAX;
    return true;
}

/* A general log may have any number of other lines, so one query is enough. */
static bool is_query_log(pqz_bytes head) {
    uint8_t name[PQZ_NAME_MAX];
    while (head.len)
        if (parse_logged(logged_query(pqz_take_line(&head)), name, &(pqz_found){0}, &(bool){false}))
            return true;
    return false;
}

/* Reads the time that begins the line, up to its seconds, unless the line before had the same. */
static bool read_stamp(pqz_input *input, pqz_bytes line) {
    log_file *file = input->state;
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
    const log_file *file = input->state;
    if (!read_stamp(input, line)) return PQZ_NO_TIME;
    pqz_bytes rest = pqz_bytes_after(line, file->stamp_len);
    int64_t microseconds = 0, digit_worth = PQZ_SECOND;
    if (rest.len && *rest.data == '.')
        for (rest = pqz_bytes_after(rest, 1); rest.len && isdigit(*rest.data);
             rest = pqz_bytes_after(rest, 1))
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
    if (!query.len) {
        pqz_lines_skip(input, PQZ_SKIP_OTHER_LINE);
    } else if (!parse_logged(query, name, &found, &arrival.by_tcp)) {
        pqz_lines_skip(input, PQZ_SKIP_MALFORMED);
    } else {
        arrival.time = logged_time(input, line);
        pqz_intake_query(input->intake, &found, &arrival);
    }
}

static pqz_status open_log(pqz_input *input) {
    input->state = pqz_alloc(1, sizeof(log_file));
    return PQZ_OK;
}

static bool advance_log(pqz_input *input) {
    return pqz_lines_advance(input, take_logged);
}

const pqz_format pqz_query_log_format = {"bind-query-log", is_query_log, open_log, advance_log,
                                         pqz_lines_close};
