/* Reads a name as a master file writes it (RFC 1035 §5.1). */
#include "rdata/encoding.h"
#include "rdata/name.h"

const char pqz_label_too_long[] = "has a label longer than 63 bytes";
const char pqz_name_too_long[] = "is longer than 255 bytes";
const char pqz_origin_unknown[] = "is relative, and no origin is known";

/* Writes the labels without the root's, and sets *len to their size. */
static const char *parse_labels(const char *text, const char *end, uint8_t *out, size_t *len) {
    for (*len = 0; text < end; text += text < end) {
        size_t label = (*len)++;
        while (text < end && *text != '.') {
            int byte = pqz_unescape_next(&text, end);
            if (byte < 0) return "has an escape that is neither \\X nor \\000 to \\255";
            if (*len - label > PQZ_LABEL_MAX) return pqz_label_too_long;
            if (*len >= PQZ_NAME_MAX - 1) return pqz_name_too_long;
            out[(*len)++] = (uint8_t)byte;
        }
        if (*len - label == 1) return "has an empty label";
        out[label] = (uint8_t)(*len - label - 1);
    }
    return NULL;
}

bool pqz_name_is_absolute(const char *text, size_t len) {
    if (!len || text[len - 1] != '.') return false;
    size_t backslashes = 0;
    while (backslashes + 2 <= len && text[len - 2 - backslashes] == '\\')
        backslashes++;
    return backslashes % 2 == 0;
}

const char *pqz_name_parse(const char *text, size_t len, const uint8_t *origin,
                           uint8_t out[PQZ_NAME_MAX]) {
    if (!len) return "is empty";
    size_t labels_len = 0;
    if (len > 1 || (text[0] != '.' && text[0] != '@')) {
        const char *fault = parse_labels(text, text + len, out, &labels_len);
        if (fault) return fault;
    }
    if (pqz_name_is_absolute(text, len)) {
        out[labels_len] = 0;
        return NULL;
    }
    if (!origin) return pqz_origin_unknown;
    if (labels_len + pqz_name_len(origin) > PQZ_NAME_MAX) return pqz_name_too_long;
    pqz_name_copy(out + labels_len, origin);
    return NULL;
}
