/* The structure of RDATA in wire form. Everything here takes untrusted bytes. */
#pragma once

#include "rdata/types.h"

#define PQZ_MALFORMED SIZE_MAX

/* The size of the field that starts `rest`, or PQZ_MALFORMED. */
size_t pqz_field_size(pqz_field field, pqz_bytes rest);
/* Whether the RDATA consists of its type's fields. Brings the names in it to canonical case. */
bool pqz_rdata_canonicalize(const pqz_type_info *type, uint8_t *rdata, size_t len);
/* Checks RDATA whose fields are well formed. Returns NULL, or why name servers would still refuse
 * it, as a phrase that can follow "This TYPE record". */
const char *pqz_rdata_flaw(uint16_t type, pqz_bytes rdata);
