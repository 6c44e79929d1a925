/* The question that the lab asks of a zone. */
#pragma once

#include "response/response.h"

typedef struct pqz_lab_question {
    uint8_t name[PQZ_NAME_MAX];
    uint16_t type;
} pqz_lab_question;

/* What the zone is mostly asked for: where most names are delegated, the first secure delegation;
 * elsewhere the first address; failing those, the SOA. */
pqz_lab_question pqz_question_choose(const pqz_image *image);
/* The name is absolute, with or without its final dot, or @. It must be within the zone. */
pqz_status pqz_question_parse(const pqz_image *image, const char *name, const char *type,
                              pqz_lab_question *out);
