/* Validating the signatures of a response, from its bytes alone. */
#pragma once

#include "lab/wire.h"

/* Returns NULL if every RRSIG is valid and every RRset has one, or else a sentence that says why
 * not and lasts until the validator's next use. A referral's NS records, a DNAME's CNAME and the
 * additional section may be unsigned. Whether NSEC or NSEC3 records prove the denial is not
 * examined. */
const char *pqz_validate_response(pqz_validator *validator, const uint8_t *origin,
                                  pqz_bytes response);
