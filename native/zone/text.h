/* Records as master-file text. All of it is thread-safe. */
#pragma once

#include "zone/image.h"

/* Appends a line for each record: "owner TTL IN TYPE rdata", with single spaces, no parentheses,
 * and base64 and hex unbroken. Whatever has no text form that every reader accepts is written as
 * RFC 3597 says. */
void pqz_rrset_text(pqz_buf *out, const uint8_t *owner, const pqz_rrset *rrset);
/* Appends the mnemonic, or TYPEn. */
void pqz_type_text(pqz_buf *out, uint16_t type);

/* Reads a mnemonic or TYPEn, in any case. */
bool pqz_type_parse(const char *text, size_t len, uint16_t *type);
/* Reads one name with its escapes, keeping its case; a relative one ends in `origin`, which may be
 * NULL. Returns NULL, or what is wrong, as a phrase that can follow the name. */
const char *pqz_name_parse(const char *text, size_t len, const uint8_t *origin,
                           uint8_t out[PQZ_NAME_MAX]);
/* Appends the bytes that `text` spells in hex, or returns false. */
bool pqz_hex_parse(const char *text, size_t len, pqz_buf *out);
