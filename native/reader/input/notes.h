/* Where the reader is in its input, and what it has to tell the user.
 *
 * A position is a line, counted through the zone and the files that it includes as if they were
 * one. So one number both orders the records and leads back to a file and line. Position 0 is
 * nowhere. */
#pragma once

#include "util/buf.h"
#include "util/json.h"
#include "util/status.h"

typedef enum pqz_warning_kind {
    PQZ_WARN_DNSSEC,
    PQZ_WARN_PSEUDO_RECORD,
    PQZ_WARN_OUT_OF_ZONE,
    PQZ_WARN_DEFAULT_TTL,
    PQZ_WARN_LARGE_TTL,
    PQZ_WARN_MIXED_TTLS,
    PQZ_WARN_MISSING_DOT,
    PQZ_WARN_OWNER,
    PQZ_WARN_IDN,
    PQZ_WARN_LONG_STRING,
    PQZ_WARN_TYPOGRAPHY,
    PQZ_WARN_STRAY_DS,
    PQZ_WARN_APEX_NS,
    PQZ_WARN_BELOW_DNAME,
    PQZ_WARN_TRANSFER,
    PQZ_WARN_IPSECKEY,
    PQZ_WARN_ORIGIN,
    PQZ_WARNING_KINDS
} pqz_warning_kind;

/* Warnings are kept by kind, so that a flood of one kind cannot hide another. */
enum { PQZ_WARNINGS_OF_A_KIND = 20 };

typedef struct pqz_warning {
    uint32_t position;
    pqz_warning_kind kind;
    char *message;
} pqz_warning;

/* Zeroed, it is ready. */
typedef struct pqz_notes {
    uint32_t position; /* of the entry being read */
    pqz_buf stretches;
    pqz_warning warnings[PQZ_WARNING_KINDS][PQZ_WARNINGS_OF_A_KIND]; /* the earliest, in order */
    uint64_t counts[PQZ_WARNING_KINDS];
} pqz_notes;

/* Notes that the input at `position` is line `line` of `file`, as at an $INCLUDE. */
void pqz_notes_enter(pqz_notes *notes, uint32_t position, const char *file, uint32_t line);
/* The file that holds a position, and the line in it. */
const char *pqz_notes_file(const pqz_notes *notes, uint32_t position);
uint32_t pqz_notes_line(const pqz_notes *notes, uint32_t position);
void pqz_notes_forget_warnings(pqz_notes *notes);
void pqz_notes_free(pqz_notes *notes);

/* Adds a warning. It is thread-safe. */
PQZ_PRINTF(4)
void pqz_warn(pqz_notes *notes, uint32_t position, pqz_warning_kind kind, const char *message, ...);
/* Writes the members "warnings" and "warning_count". */
void pqz_warnings_json(const pqz_notes *notes, pqz_json *json);

#define pqz_refuse_at(status, notes, position, remedy, ...)                                        \
    pqz_fail_at(status, pqz_notes_file(notes, position), pqz_notes_line(notes, position), remedy,  \
                __VA_ARGS__)
/* Refuses the entry being read. */
#define pqz_refuse(notes, remedy, ...)                                                             \
    pqz_refuse_at(PQZ_EINPUT, notes, (notes)->position, remedy, __VA_ARGS__)

/* A piece of input, ready to be quoted in a message: shortened, and harmless on a terminal. */
typedef struct pqz_shown {
    char text[320];
} pqz_shown;
pqz_shown pqz_show(const char *text, size_t len);
pqz_shown pqz_show_name(const uint8_t *name);
