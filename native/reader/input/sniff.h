/* Tells from a file's first bytes what it is, if it is not a zone file. */
#pragma once

#include "util/buf.h"
#include "util/status.h"

typedef struct pqz_other_format {
    const char *what, *remedy;
} pqz_other_format;

/* iconv's name for a wide encoding, or NULL for ASCII and its supersets. */
const char *pqz_sniff_encoding(pqz_bytes head);
/* Names a binary format, or returns NULL for text. `wide` means that the text is UTF-16 or -32. */
const pqz_other_format *pqz_sniff_binary(pqz_bytes head, bool wide);
/* Names the format of text whose first entry could not be read, or returns NULL if it seems meant
 * as a zone file. */
const pqz_other_format *pqz_sniff_text(const char *head);
/* The same, for the one format that may follow the opening lines of `host`. */
const pqz_other_format *pqz_sniff_host_list(const char *head);

#define pqz_refuse_format(file, format)                                                            \
    pqz_fail_at(PQZ_EINPUT, file, 0, (format)->remedy,                                             \
                "This is not a zone file: it looks like %s.", (format)->what)
