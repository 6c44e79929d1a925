/* BIND's $GENERATE START-STOP[/STEP] OWNER [TTL] [CLASS] TYPE DATA. */
#include <inttypes.h>
#include <stdlib.h>

#include "reader/reader.h"

/* The first two limits are for all the directives of a zone together. */
enum { RECORDS_MAX = 5000000, BYTES_MAX = 512 << 20, WIDTH_MAX = 255 };

static const char usage[] = "Write it like this: $GENERATE 1-254 host${0,3,d} A 192.0.2.$";

typedef struct {
    uint32_t start, stop, step;
} range;

typedef struct {
    int64_t offset;
    uint32_t width;
    char base;
} modifier;

/* Takes a number and the `separator` after it, if that is there, off the text. */
static bool take_number(const char **text, const char *end, char separator, uint32_t *value) {
    const char *start = *text, *stop = memchr(start, separator, (size_t)(end - start));
    *text = stop ? stop + 1 : end;
    return stop != end - 1 &&
           pqz_decimal_parse(start, (size_t)((stop ? stop : end) - start), UINT32_MAX, value);
}

static bool parse_range(const pqz_token *token, range *out) {
    const char *text = token->text, *end = text + token->len;
    out->step = 1;
    return take_number(&text, end, '-', &out->start) && take_number(&text, end, '/', &out->stop) &&
           (text == end || take_number(&text, end, 0, &out->step)) && out->step &&
           out->start <= out->stop;
}

/* Reads what stands between ${ and }: OFFSET[,WIDTH[,BASE]]. */
static bool parse_modifier(const char *text, const char *end, modifier *out) {
    bool negative = *text == '-';
    text += negative || *text == '+';
    uint32_t offset;
    if (!take_number(&text, end, ',', &offset)) return false;
    out->offset = negative ? -(int64_t)offset : offset;
    if (text < end && !take_number(&text, end, ',', &out->width)) return false;
    if (text < end) out->base = *text++;
    return text == end && out->width <= WIDTH_MAX && strchr("doxXnN", out->base);
}

/* Appends hex digits from the lowest up, joined by dots, as under ip6.arpa. The dots count towards
 * the width. */
static void add_nibbles(pqz_buf *out, uint64_t value, modifier how) {
    const char *digits = how.base == 'n' ? "0123456789abcdef" : "0123456789ABCDEF";
    for (size_t len = 0; len == 0 || value || len < how.width; len++) {
        pqz_buf_add8(out, len % 2 ? '.' : digits[value & 15]);
        if (len % 2 == 0) value >>= 4;
    }
}

static void add_number(pqz_buf *out, uint64_t value, modifier how) {
    if (pqz_upper(how.base) == 'N') {
        add_nibbles(out, value, how);
        return;
    }
    const char *digits = how.base == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    unsigned radix = how.base == 'd' ? 10 : how.base == 'o' ? 8 : 16;
    char text[WIDTH_MAX], *end = text + sizeof text, *at = end;
    for (; at == end || value || end - at < how.width; value /= radix)
        *--at = digits[value % radix];
    pqz_buf_add(out, at, (size_t)(end - at));
}

/* Appends the token with each $ replaced by the index. Returns false if a modifier is not valid. */
static bool substitute(const pqz_token *token, uint32_t index, bool unquote, pqz_buf *out) {
    for (const char *at = token->text, *end = at + token->len; at < end; at++) {
        bool more = at + 1 < end;
        if (*at == '\\' && more) {
            if (!unquote || at[1] != '"') pqz_buf_add8(out, '\\');
            pqz_buf_add8(out, *++at);
        } else if (*at != '$') {
            pqz_buf_add8(out, *at);
        } else if (more && at[1] == '$') {
            pqz_buf_add8(out, *++at);
        } else {
            modifier how = {.base = 'd'};
            if (more && at[1] == '{') {
                const char *close = memchr(at, '}', (size_t)(end - at));
                if (!close || !parse_modifier(at + 2, close, &how)) return false;
                at = close;
            }
            if (index + how.offset < 0) return false;
            add_number(out, (uint64_t)(index + how.offset), how);
        }
        if (out->len > PQZ_ENTRY_MAX_BYTES) return false;
    }
    return true;
}

/* Writes the record for one index as a line of text. Data of several fields stands within one pair
 * of quotes in the directive, and those are removed. */
static pqz_status expand(pqz_reader *reader, const pqz_entry *entry, uint32_t index,
                         pqz_buf *line) {
    line->len = 0;
    const pqz_token *last = entry->tokens + entry->count - 1;
    for (const pqz_token *token = entry->tokens + 2; token <= last; token++) {
        bool unquote = token == last && token->quoted && !token[-1].quoted &&
                       pqz_type_parse(token[-1].text, token[-1].len, &(uint16_t){0});
        bool quote = token->quoted && !unquote;
        if (quote) pqz_buf_add8(line, '"');
        if (!substitute(token, index, unquote, line))
            return pqz_refuse(&reader->notes, usage,
                              "In \"%s\", a ${OFFSET,WIDTH,BASE} is not valid, is wider than the "
                              "limit of %d, or gives a number below 0.",
                              PQZ_SHOW(token), WIDTH_MAX);
        if (quote) pqz_buf_add8(line, '"');
        bool touching = token < last && token[1].text == token->text + token->len + 1 &&
                        token[1].quoted && !token->quoted;
        if (!touching) pqz_buf_add8(line, ' ');
    }
    return PQZ_OK;
}

static pqz_status read_expansion(pqz_reader *reader, const pqz_entry *entry, uint32_t index,
                                 pqz_buf *line, pqz_entry *record) {
    PQZ_TRY(expand(reader, entry, index, line));
    PQZ_TRY(pqz_lex_text(&reader->notes, line, record));
    return pqz_read_record(reader, record);
}

/* The size of a name and of its ancestors that `previous` lacks, since each becomes a node. */
static size_t new_name_bytes(const uint8_t *name, const uint8_t *previous) {
    size_t bytes = 0;
    for (; !pqz_name_within(previous, name); name = pqz_name_parent(name))
        bytes += pqz_name_len(name);
    return bytes;
}

static pqz_status read_range(pqz_reader *reader, const pqz_entry *entry, range over, pqz_buf *line,
                             pqz_entry *record) {
    const char *remedy = "Narrow the range, or write the records out.";
    uint64_t count = (uint64_t)(over.stop - over.start) / over.step + 1;
    if ((reader->generated_records += count) > RECORDS_MAX)
        return pqz_refuse(&reader->notes, remedy,
                          "$GENERATE would make %" PRIu64 " records; the limit for a zone is %d.",
                          reader->generated_records, RECORDS_MAX);
    for (uint64_t i = 0; i < count; i++) {
        pqz_owner previous = reader->owner;
        PQZ_TRY(
            read_expansion(reader, entry, (uint32_t)(over.start + i * over.step), line, record));
        size_t wire_bytes =
            new_name_bytes(reader->owner.name, previous.name) + reader->fields.rdata.len;
        uint64_t bytes = PQZ_MAX(line->len, wire_bytes);
        reader->generated_bytes += bytes;
        /* The second record's size is taken for all the rest, so that the refusal comes early. */
        if (reader->generated_bytes + (i == 1 ? (count - 2) * bytes : 0) > BYTES_MAX)
            return pqz_refuse(&reader->notes, remedy,
                              "$GENERATE would make more than the limit of %d MiB for a zone.",
                              BYTES_MAX >> 20);
    }
    return PQZ_OK;
}

pqz_status pqz_read_generate(pqz_reader *reader, const pqz_entry *entry) {
    if (entry->count < 5)
        return pqz_refuse(&reader->notes, usage, "$GENERATE lacks its range, owner, type or data.");
    range over;
    if (!parse_range(&entry->tokens[1], &over))
        return pqz_refuse(&reader->notes, usage,
                          "\"%s\" is not a $GENERATE range: START-STOP or START-STOP/STEP, "
                          "ascending, and within the limit of %d records.",
                          PQZ_SHOW(&entry->tokens[1]), RECORDS_MAX);
    /* A record without an owner continues the one before the directive. */
    pqz_owner owner = reader->owner;
    pqz_buf line = {0};
    pqz_entry record = {0};
    pqz_status status = read_range(reader, entry, over, &line, &record);
    pqz_buf_free(&line);
    free(record.tokens);
    reader->owner = owner;
    reader->owner.staged = false;
    return status;
}
