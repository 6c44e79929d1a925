/* Domain names in uncompressed wire form. Unless a function says otherwise, they are valid and in
 * lower case. */
#pragma once

#include <assert.h>

#include "util/buf.h"

enum { PQZ_NAME_MAX = 255, PQZ_LABEL_MAX = 63, PQZ_LABELS_MAX = 127 };

static inline size_t pqz_name_len(const uint8_t *name) {
    size_t len = 0;
    while (name[len])
        len += name[len] + 1u;
    return len + 1;
}
/* Counts the labels, without the root label. */
static inline unsigned pqz_name_labels(const uint8_t *name) {
    unsigned labels = 0;
    for (; *name; name += *name + 1)
        labels++;
    return labels;
}
/* The name without its first label. The name must not be the root. */
static inline const uint8_t *pqz_name_parent(const uint8_t *name) {
    assert(*name);
    return name + *name + 1;
}
static inline bool pqz_name_is_wildcard(const uint8_t *name) {
    return name[0] == 1 && name[1] == '*';
}
static inline bool pqz_name_equal(const uint8_t *a, const uint8_t *b) {
    return pqz_bytes_equal((pqz_bytes){a, pqz_name_len(a)}, (pqz_bytes){b, pqz_name_len(b)});
}

/* Compares in canonical order (RFC 4034 §6.1). */
int pqz_name_compare(const uint8_t *a, const uint8_t *b);
/* Whether `name` is `ancestor` or below it. */
bool pqz_name_within(const uint8_t *name, const uint8_t *ancestor);
void pqz_name_lower(uint8_t *name);
/* The length of the name that starts untrusted `wire`, or 0 if there is none. */
size_t pqz_name_check(pqz_bytes wire);
static inline void pqz_name_copy(uint8_t to[PQZ_NAME_MAX], const uint8_t *from) {
    memcpy(to, from, pqz_name_len(from));
}

/* What pqz_name_parse can find wrong, where callers need to tell the faults apart. */
extern const char pqz_label_too_long[], pqz_name_too_long[], pqz_origin_unknown[];
/* Reads one name with its escapes, keeping its case. A relative one ends in `origin`, which may be
 * NULL. Returns NULL, or what is wrong, as a phrase that can follow the name. */
const char *pqz_name_parse(const char *text, size_t len, const uint8_t *origin,
                           uint8_t out[PQZ_NAME_MAX]);
/* Whether the text ends in a dot that is not escaped. */
bool pqz_name_is_absolute(const char *text, size_t len);
/* Appends the name with its final dot, escaped as in a master file. It may be in any case. */
void pqz_name_text(pqz_buf *out, const uint8_t *name);
