/* A file of questions, one "name type" a line, and their shapes. */
#pragma once

#include "response/shape_json.h"

/* Appends each question to `out` as a u16 type and a name. Blank lines are skipped, as are those
 * that start with ";" or "#". */
pqz_status pqz_questions_read(const char *path, const uint8_t *origin, pqz_buf *out);
/* Writes the member "shapes", with one for each question. */
void pqz_questions_json(pqz_json *json, const pqz_sizing *sizing, pqz_bytes questions, bool packed);
