/* The structure of RDATA in wire form. Everything here takes untrusted bytes. */
#pragma once

#include "zone/types.h"

#define PQZ_MALFORMED SIZE_MAX

/* The size of the field that starts `rest`, or PQZ_MALFORMED. */
size_t pqz_field_size(pqz_field field, pqz_bytes rest);
/* Whether the RDATA consists of its type's fields. Brings the names in it to canonical case. */
bool pqz_rdata_canonicalize(const pqz_type_info *type, uint8_t *rdata, size_t len);
/* For RDATA that consists of its fields: NULL, or why name servers refuse it all the same, as a
 * phrase that can follow "This TYPE record". */
const char *pqz_rdata_flaw(uint16_t type, pqz_bytes rdata);

static inline pqz_bytes pqz_bytes_after(pqz_bytes bytes, size_t count) {
    return (pqz_bytes){bytes.data + count, bytes.len - count};
}

/* Each takes the whole field, and is in the file of that name. */
bool pqz_loc_valid(pqz_bytes loc);
void pqz_loc_text(pqz_buf *out, pqz_bytes loc);
const char *pqz_svc_params_flaw(pqz_bytes params);
bool pqz_svc_params_text(pqz_buf *out, pqz_bytes params);
