/* Types and RDATA as master-file text. All of it is thread-safe. */
#pragma once

#include "rdata/types.h"

/* Appends the type's mnemonic, or TYPEn if some readers do not know the mnemonic. */
void pqz_type_text(pqz_buf *out, uint16_t type);
/* The same, for a caller that already has the type's description from pqz_type_find. */
void pqz_type_info_text(pqz_buf *out, const pqz_type_info *info, uint16_t type);
/* Appends a space and the RDATA. Whatever has no text form that every reader accepts is written in
 * the generic form of RFC 3597. */
void pqz_rdata_text(pqz_buf *out, const pqz_type_info *type, pqz_bytes rdata);
