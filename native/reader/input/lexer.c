#include "reader/input/lexer.h"

#include <assert.h>

#include "util/vector.h"

/* The text is followed by zeros, which stop every scan and make reading ahead safe. */
enum { READ_BYTES = 256 << 10, PADDING_BYTES = 4 * PQZ_VECTOR_BYTES, DOS_END_OF_FILE = 0x1a };

typedef enum {
    SCANNING,
    FINISHED,
    OUT_OF_TEXT,
    OPEN_QUOTE,
    STRAY_PARENTHESIS,
    CONTROL_CHARACTER,
} outcome;

typedef struct {
    const char *at, *end;
    uint32_t lines, depth;
    bool odd_space;
} scanner;

/* Gives a bit for each of the next 16 bytes that may end a word or need a closer look. One
 * comparison finds spaces, quotes, parentheses and non-ASCII bytes; it also finds some rare
 * punctuation. */
static unsigned stops_at(const char *at) {
    pqz_vector bytes = pqz_vector_load(at);
    return pqz_vector_bits((bytes <= ')') | (bytes == ';') | (bytes == '\\'));
}

static const char *skip_plain(const char *at) {
    unsigned stops;
    while (!(stops = stops_at(at)))
        at += PQZ_VECTOR_BYTES;
    return at + __builtin_ctz(stops);
}

/* The length of a no-break or other Unicode space, as text copied from a web page has, or 0. */
static size_t odd_space_len(const char *text) {
    const uint8_t *at = (const uint8_t *)text;
    if (pqz_get16(at) == 0xc2a0) return 2;
    uint32_t bytes = pqz_get32(at) >> 8;
    return (bytes >= 0xe28080 && bytes <= 0xe2808a) || bytes == 0xe280af || bytes == 0xe38080 ? 3
                                                                                              : 0;
}

/* The length of a byte order mark or zero-width space, or 0. Joined files have marks inside. */
static size_t invisible_len(const char *text) {
    uint32_t bytes = pqz_get32((const uint8_t *)text) >> 8;
    return bytes == 0xefbbbf || bytes == 0xe2808b ? 3 : 0;
}

static bool is_line_end(char c) {
    return c == '\n' || c == '\r';
}

static inline void add_token(pqz_entry *entry, pqz_token token) {
    if (entry->count == entry->capacity) {
        entry->capacity = 2 * entry->capacity + 32;
        entry->tokens = pqz_realloc(entry->tokens, entry->capacity, sizeof token);
    }
    entry->tokens[entry->count++] = token;
}

/* Finds the end of an unquoted word. Clears *plain if it has an escape or is not ASCII. */
static const char *word_end(const char *at, bool *plain) {
    for (;; at++) {
        at = skip_plain(at);
        uint8_t c = (uint8_t)*at;
        if (c <= ' ' || c == '"' || c == '(' || c == ')' || c == ';') return at;
        if (c == '\\' || c > 127) *plain = false;
        if (c == '\\' && at[1] && !is_line_end(at[1])) at++;
        if (c > 127 && (odd_space_len(at) || invisible_len(at))) return at;
    }
}

static outcome scan_quoted(scanner *scan, pqz_entry *entry) {
    const char *start = scan->at + 1, *at = start;
    for (; *at != '"'; at++) {
        if (*at == '\\' && at[1]) {
            scan->lines += *++at == '\n';
        } else if (!*at || is_line_end(*at)) {
            scan->at = at;
            return !*at && at != scan->end ? CONTROL_CHARACTER : OPEN_QUOTE;
        }
    }
    add_token(entry, (pqz_token){start, (uint32_t)(at - start), .quoted = true});
    scan->at = at + 1;
    return SCANNING;
}

/* Takes one step over anything but a space or a plain word. */
static outcome scan_special(scanner *scan, pqz_entry *entry) {
    const char *at = scan->at;
    size_t len = 1;
    switch (*at) {
    case '\r':
    case '\n':
        scan->at += at[0] == '\r' && at[1] == '\n' ? 2 : 1;
        scan->lines++;
        return scan->depth ? SCANNING : FINISHED;
    case '"':
        return scan_quoted(scan, entry);
    case ';':
        len = strcspn(at, "\r\n");
        entry->comment = (pqz_token){.text = at, .len = (uint32_t)len};
        break;
    case '(':
        scan->depth++;
        break;
    case ')':
        if (!scan->depth--) return STRAY_PARENTHESIS;
        break;
    case '\f':
    case '\v':
    case DOS_END_OF_FILE:
        break;
    default:
        if ((uint8_t)*at < ' ') return at == scan->end ? OUT_OF_TEXT : CONTROL_CHARACTER;
        scan->odd_space |= odd_space_len(at) != 0;
        len = odd_space_len(at) + invisible_len(at);
    }
    scan->at += len;
    return SCANNING;
}

/* Takes the plain words that blanks or a newline end, which is nearly all of a large zone. */
static const char *scan_plain_words(const char *at, pqz_entry *entry) {
    for (const char *block = at;; block += 2 * PQZ_VECTOR_BYTES)
        for (uint32_t stops = stops_at(block) | stops_at(block + PQZ_VECTOR_BYTES)
                                                    << PQZ_VECTOR_BYTES;
             stops; stops &= stops - 1) {
            const char *stop = block + __builtin_ctz(stops);
            if (*stop != ' ' && *stop != '\t' && *stop != '\n') return at;
            if (stop != at) add_token(entry, (pqz_token){at, (uint32_t)(stop - at), .plain = true});
            if (*stop == '\n') return stop;
            at = stop + 1;
        }
}

static outcome scan_entry(scanner *scan, pqz_entry *entry) {
    const char *at = scan->at;
    entry->count = entry->comment.len = 0;
    while (*at & 0x80 && invisible_len(at))
        at += invisible_len(at);
    entry->indented = *at == ' ' || *at == '\t' || (*at & 0x80 && odd_space_len(at));
    for (;;) {
        at = scan_plain_words(at, entry);
        bool plain = true;
        const char *end = *at == '\n' ? at : word_end(at, &plain);
        if (end != at) {
            add_token(entry, (pqz_token){at, (uint32_t)(end - at), .plain = plain});
            at = end;
            continue;
        }
        scan->at = at;
        outcome result = scan_special(scan, entry);
        if (result != SCANNING) return result;
        at = scan->at;
    }
}

/* Refuses an entry whose scan ended badly, or warns of what was mended in it. */
static pqz_status judge(pqz_notes *notes, const scanner *scan, outcome result) {
    if (result == OPEN_QUOTE)
        return pqz_refuse(notes, "Close it, or write \\\" for a quote inside a string.",
                          "A quote (\") is opened and not closed on the same line.");
    if (result == STRAY_PARENTHESIS)
        return pqz_refuse(notes, "Remove it, or put quotes round the text that holds it.",
                          "A parenthesis is closed that was never opened.");
    if (result == CONTROL_CHARACTER)
        return pqz_refuse(notes,
                          "The file may be damaged. If the byte is meant, write it as \\DDD.",
                          "There is a control character (byte %d) in the text.", *scan->at);
    if (scan->depth)
        return pqz_refuse(notes, "Add \")\" where the record ends.",
                          "A parenthesis is opened and never closed.");
    if (scan->odd_space)
        pqz_warn(notes, notes->position, PQZ_WARN_TYPOGRAPHY,
                 "A no-break or other Unicode space was read as an ordinary space.");
    return PQZ_OK;
}

static pqz_status refuse_length(const pqz_notes *notes, const scanner *scan) {
    if (scan->depth)
        return pqz_refuse(notes, "Add \")\" where the record ends.",
                          "A parenthesis is opened and not closed within the limit of 1 MiB "
                          "(%d bytes) for a record.",
                          PQZ_ENTRY_MAX_BYTES);
    return pqz_refuse(notes, "Check that this is a zone file, with one record a line.",
                      "The line is longer than the limit of 1 MiB (%d bytes).",
                      PQZ_ENTRY_MAX_BYTES);
}

static void pad(pqz_buf *text) {
    memset(pqz_buf_room(text, PADDING_BYTES), 0, PADDING_BYTES);
}

/* Drops the text that has been used, and reads more after what is left. */
static pqz_status refill(pqz_lexer *lexer) {
    pqz_buf *text = &lexer->text;
    bool first = !text->data;
    if (!first && !lexer->keeps_text) {
        text->len -= lexer->at;
        memmove(text->data, text->data + lexer->at, text->len);
        lexer->at = 0;
    }
    for (size_t goal = text->len + READ_BYTES / 2, got; text->len < goal && !lexer->ended;) {
        char *room = (char *)pqz_buf_room(text, READ_BYTES);
        PQZ_TRY(pqz_source_read(lexer->source, room, READ_BYTES, &got));
        text->len += got;
        lexer->ended = got == 0;
    }
    pad(text);
    if (first) memcpy(lexer->head, text->data, PQZ_MIN(text->len, sizeof lexer->head - 1));
    return PQZ_OK;
}

pqz_status pqz_lexer_next(pqz_lexer *lexer, pqz_entry *entry) {
    if (!lexer->text.data) PQZ_TRY(refill(lexer));
    for (;;) {
        for (; lexer->text.data[lexer->at] == '\n'; lexer->at++)
            lexer->next_position++;
        if (lexer->next_position >= UINT32_MAX)
            return pqz_refuse(lexer->notes, "Remove empty lines and comments.",
                              "The zone has more lines than the limit of %u.", UINT32_MAX - 1);
        lexer->notes->position = (uint32_t)lexer->next_position;
        const char *text = (const char *)lexer->text.data, *start = text + lexer->at;
        scanner scan = {.at = start, .end = text + lexer->text.len};
        outcome result = scan_entry(&scan, entry);
        if (scan.at - start > PQZ_ENTRY_MAX_BYTES) return refuse_length(lexer->notes, &scan);
        /* An entry that reaches the end of the text may go on, so it is scanned again. */
        if (scan.at == scan.end && !lexer->ended) {
            PQZ_TRY(refill(lexer));
            continue;
        }
        if (result != FINISHED || scan.odd_space) PQZ_TRY(judge(lexer->notes, &scan, result));
        lexer->at = (size_t)(scan.at - text);
        lexer->next_position += scan.lines + (result == OUT_OF_TEXT && scan.at != start);
        if (entry->count || result == OUT_OF_TEXT) return PQZ_OK;
    }
}

void pqz_lexer_rewind(pqz_lexer *lexer) {
    assert(lexer->keeps_text);
    lexer->at = 0;
    lexer->next_position = 1;
}

pqz_status pqz_lex_text(pqz_notes *notes, pqz_buf *text, pqz_entry *entry) {
    pad(text);
    scanner scan = {.at = (const char *)text->data, .end = (const char *)text->data + text->len};
    outcome result = scan_entry(&scan, entry);
    return judge(notes, &scan, result);
}
