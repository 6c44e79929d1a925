/* The question that the lab asks of a zone. */
#pragma once

#include "response/response.h"

typedef struct pqz_lab_question {
    uint8_t name[PQZ_NAME_MAX];
    uint16_t type;
} pqz_lab_question;

/* Picks a typical question. Where most names are delegated, that is the first secure delegation.
 * Elsewhere it is the first address, or the SOA if there is none. */
pqz_lab_question pqz_question_choose(const pqz_image *image);
/* Reads a user's question. The name is absolute, with or without its final dot, or @. It must be
 * within the zone. */
pqz_status pqz_question_parse(const pqz_image *image, const char *name, const char *type,
                              pqz_lab_question *out);
