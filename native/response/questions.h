/* Lists of questions, with a name and a type on each line. */
#pragma once

#include "response/shape_json.h"

enum { PQZ_QUESTIONS_MAX = 200000, PQZ_QUESTIONS_MAX_BYTES = 32 << 20 };

typedef struct pqz_question_line {
    bool empty;                 /* the line is blank, a comment or a heading, and asks nothing */
    uint8_t name[PQZ_NAME_MAX]; /* in the case in which it was written */
    uint16_t type, class;
    pqz_bytes word; /* the word that a fault is about; after success, the name as it was written */
} pqz_question_line;

/* Reads a record type, or ANY, AXFR or IXFR. */
bool pqz_question_type_parse(pqz_bytes word, uint16_t *type);
/* Reads one line, without its line end. It takes any zone, class and type. Returns NULL, or what is
 * wrong as a phrase that can follow `word`. It reports nothing, and is thread-safe. */
const char *pqz_question_parse_line(const char *line, size_t len, pqz_question_line *out);

/* Reads a file of questions for the zone `origin`, and appends each to `out` as a u16 type and a
 * name. A file that has none, or too many, is refused. */
pqz_status pqz_questions_read(const char *path, const uint8_t *origin, pqz_buf *out);
/* Writes the member "shapes", with one shape for each of those questions. */
void pqz_questions_json(pqz_json *json, const pqz_sizing *sizing, pqz_bytes questions, bool packed);
