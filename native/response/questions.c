#include "response/questions.h"

#include <ctype.h>
#include <stdlib.h>

#include "rdata/text.h"
#include "util/file.h"

#define EXAMPLE "Write a whole name and a type on each line, as in: www.example.com. A"

/* Types from 128 to 254 ask for a transfer or belong to a transaction (RFC 6895 §3.1). */
enum { FIRST_META_TYPE = 128, QUOTED_BYTES_MAX = 300 };

typedef struct word {
    const char *text;
    size_t len;
} word;

typedef struct line {
    const char *path;
    uint64_t number;
    const char *at, *end;
} line;

static word next_word(line *l) {
    while (l->at < l->end && isspace((uint8_t)*l->at))
        l->at++;
    const char *start = l->at;
    for (; l->at < l->end && !isspace((uint8_t)*l->at); l->at++)
        if (*l->at == '\\' && l->at + 1 < l->end) l->at++;
    return (word){start, (size_t)(l->at - start)};
}

static pqz_status refuse(const line *l, word about, const char *fault, const char *remedy) {
    return pqz_fail_at(PQZ_EINPUT, l->path, l->number, remedy, "\"%.*s\" %s.",
                       (int)PQZ_MIN(about.len, (size_t)QUOTED_BYTES_MAX), about.text, fault);
}

static pqz_status read_name(const line *l, word text, const uint8_t *origin,
                            uint8_t out[PQZ_NAME_MAX]) {
    /* As for dig, the final dot may be left out. */
    const char *fault = pqz_name_parse(text.text, text.len, (const uint8_t *)"", out);
    if (fault) return refuse(l, text, fault, EXAMPLE);
    uint8_t lower[PQZ_NAME_MAX];
    memcpy(lower, out, pqz_name_len(out));
    pqz_name_lower(lower);
    if (pqz_name_within(lower, origin)) return PQZ_OK;

    pqz_buf remedy = {0};
    pqz_buf_text(&remedy, "Write the whole name, ending in ");
    pqz_name_text(&remedy, origin);
    pqz_status status = refuse(l, text, "is outside the zone", pqz_buf_string(&remedy));
    pqz_buf_free(&remedy);
    return status;
}

static pqz_status read_type(const line *l, word text, uint16_t *type) {
    if (text.len == 3 && strncasecmp(text.text, "ANY", 3) == 0)
        *type = PQZ_TYPE_ANY;
    else if (!pqz_type_parse(text.text, text.len, type))
        return refuse(l, text, "is not a record type", EXAMPLE);
    if (*type == PQZ_TYPE_OPT || (*type >= FIRST_META_TYPE && *type < PQZ_TYPE_ANY))
        return refuse(l, text, "asks for no records of the zone", "Ask for a record type, or ANY.");
    return PQZ_OK;
}

static pqz_status read_line(line *l, const uint8_t *origin, pqz_buf *out) {
    word name_text = next_word(l), type_text = next_word(l), more = next_word(l);
    if (!name_text.len || *name_text.text == ';' || *name_text.text == '#') return PQZ_OK;
    if (!type_text.len) return refuse(l, name_text, "has no type after it", EXAMPLE);
    if (more.len && *more.text != ';' && *more.text != '#')
        return refuse(l, more, "follows the name and the type", EXAMPLE);
    uint8_t name[PQZ_NAME_MAX];
    uint16_t type;
    PQZ_TRY(read_name(l, name_text, origin, name));
    PQZ_TRY(read_type(l, type_text, &type));
    pqz_buf_add16(out, type);
    pqz_buf_add(out, name, pqz_name_len(name));
    return PQZ_OK;
}

pqz_status pqz_questions_read(const char *path, const uint8_t *origin, pqz_buf *out) {
    pqz_buf text = {0};
    pqz_status status = pqz_file_read(path, &text);
    const char *at = pqz_buf_string(&text), *end = at + text.len;
    if (strncmp(at, "\xef\xbb\xbf", 3) == 0) at += 3; /* a byte order mark */
    for (uint64_t number = 1; status == PQZ_OK && at < end; number++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        line l = {path, number, at, newline ? newline : end};
        at = l.end + 1;
        status = read_line(&l, origin, out);
    }
    pqz_buf_free(&text);
    return status;
}

void pqz_questions_json(pqz_json *json, const pqz_sizing *sizing, pqz_bytes questions,
                        bool packed) {
    pqz_responder *responder = pqz_responder_new(sizing->chain, PQZ_AS_NSD);
    pqz_shape_list list = pqz_shape_list_begin(json, sizing, packed);
    for (size_t at = 0; at < questions.len;) {
        pqz_question question = {questions.data + at + 2, pqz_get16(questions.data + at), true};
        at += 2 + pqz_name_len(question.name);
        const pqz_response *response = pqz_respond(responder, question);
        pqz_shape_begin(&list, response, 1, pqz_query_bytes(response));
        pqz_shape_example(&list, question);
        pqz_shape_end(&list);
    }
    pqz_shape_list_end(&list);
    pqz_responder_free(responder);
}
