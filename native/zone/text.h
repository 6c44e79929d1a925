/* Records as master-file text. All of it is thread-safe. */
#pragma once

#include "rdata/encoding.h"
#include "rdata/text.h"
#include "zone/image.h"

/* Appends a line for each record: "owner TTL IN TYPE rdata", with single spaces, no parentheses,
 * and base64 and hex unbroken. Whatever has no text form that every reader accepts is written as
 * RFC 3597 says. */
void pqz_rrset_text(pqz_buf *out, const uint8_t *owner, const pqz_rrset *rrset);
