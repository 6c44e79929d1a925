/* Splits a master file into entries, and those into tokens (RFC 1035 §5.1). An entry is a line, or
 * several within parentheses. */
#pragma once

#include "rdata/encoding.h"
#include "reader/input/notes.h"
#include "reader/input/source.h"

/* The largest RDATA takes a quarter of this when every byte is written as \DDD. */
enum { PQZ_ENTRY_MAX_BYTES = 1 << 20 };

/* Escapes are left as written, and quotes are not part of the text. */
typedef struct pqz_token {
    const char *text;
    uint32_t len;
    bool quoted;
    bool plain; /* ASCII without escapes, and followed by 16 bytes that may be read */
} pqz_token;

typedef struct pqz_entry {
    pqz_token *tokens;
    size_t count, capacity;
    bool indented;     /* it begins with a space, so it has no owner */
    pqz_token comment; /* its last comment, which is empty if it has none */
} pqz_entry;

typedef struct pqz_lexer {
    pqz_source *source;
    pqz_notes *notes;
    pqz_buf text;
    size_t at;
    bool ended;
    bool keeps_text; /* the text that was read stays in memory, for pqz_lexer_rewind */
    uint64_t next_position;
    char head[4096]; /* how the file begins */
} pqz_lexer;

/* Sets notes->position. The tokens last until the next call; there are none only at the end. */
pqz_status pqz_lexer_next(pqz_lexer *lexer, pqz_entry *entry);
/* Goes back to the start of the zone's own file. keeps_text must have been set from the start. */
void pqz_lexer_rewind(pqz_lexer *lexer);
/* Like pqz_lexer_next, for the one entry in `text`. */
pqz_status pqz_lex_text(pqz_notes *notes, pqz_buf *text, pqz_entry *entry);

static inline bool pqz_entry_is_directive(const pqz_entry *entry) {
    return entry->tokens->text[0] == '$' && !entry->tokens->quoted;
}
static inline bool pqz_token_starts(const pqz_token *token, const char *prefix) {
    return pqz_starts_with(token->text, token->len, prefix);
}
/* Compares without regard to case, as pqz_token_starts does. */
static inline bool pqz_token_is(const pqz_token *token, const char *word) {
    return token->len == strlen(word) && pqz_token_starts(token, word);
}
#define PQZ_SHOW(token) (pqz_show((token)->text, (token)->len).text)
