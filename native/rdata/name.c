#include "rdata/name.h"

#include "rdata/encoding.h"
#include "util/vector.h"

/* Lists where each label starts, from the left, and returns how many there are. */
static unsigned find_labels(const uint8_t *name, const uint8_t *labels[PQZ_LABELS_MAX]) {
    unsigned count = 0;
    for (; *name; name = pqz_name_parent(name))
        labels[count++] = name;
    return count;
}

int pqz_name_compare(const uint8_t *a, const uint8_t *b) {
    const uint8_t *of_a[PQZ_LABELS_MAX], *of_b[PQZ_LABELS_MAX];
    unsigned left_a = find_labels(a, of_a), left_b = find_labels(b, of_b);
    while (left_a && left_b) {
        const uint8_t *x = of_a[--left_a], *y = of_b[--left_b];
        int order = pqz_bytes_compare((pqz_bytes){x + 1, *x}, (pqz_bytes){y + 1, *y});
        if (order) return order;
    }
    return (int)left_a - (int)left_b;
}

bool pqz_name_within(const uint8_t *name, const uint8_t *ancestor) {
    size_t len = pqz_name_len(name), ancestor_len = pqz_name_len(ancestor);
    for (; len > ancestor_len; name = pqz_name_parent(name))
        len -= *name + 1u;
    return len == ancestor_len && memcmp(name, ancestor, len) == 0;
}

/* A length byte is at most 63, which is below 'A', so it can be treated like any other byte. */
void pqz_name_lower(uint8_t *name) {
    for (size_t i = 0, len = pqz_name_len(name); i < len; i++)
        name[i] |= (uint8_t)(name[i] - 'A') < 26 ? 0x20 : 0;
}

size_t pqz_name_check(pqz_bytes wire) {
    for (size_t at = 0; at < wire.len && at < PQZ_NAME_MAX; at += wire.data[at] + 1u) {
        if (wire.data[at] == 0) return at + 1;
        if (wire.data[at] > PQZ_LABEL_MAX) break;
    }
    return 0;
}

/* Writes one byte of a label, and returns the end of its text. Most punctuation becomes \DDD, since
 * Knot does not read it unescaped, and ldns and BIND give \@, \# and \[ special meanings. */
static uint8_t *escape(uint8_t *text, uint8_t byte) {
    bool plain = pqz_is_letter(byte) || byte == '_' || byte == '*' || byte == '/';
    if (!plain && byte != '.') return pqz_escape_byte(text, byte);
    if (!plain) *text++ = '\\';
    *text++ = byte;
    return text;
}

/* A fast path for a short name of lower-case letters, digits and hyphens, whose text is its wire
 * form with dots for the length bytes. Returns the length of the text, or 0 for any other name. */
static size_t plain_text(uint8_t *text, const uint8_t *name) {
    size_t len = pqz_name_len(name) - 1;
    if (len >= 64) return 0;
    pqz_copy_short(text, name + 1, len);
    uint64_t odd = 0;
    for (size_t at = 0; at < len; at += PQZ_VECTOR_BYTES) {
        pqz_vector bytes = pqz_vector_load(text + at);
        pqz_vector plain = PQZ_VECTOR_BETWEEN(bytes, 'a', 'z') |
                           PQZ_VECTOR_BETWEEN(bytes, '0', '9') | (bytes == '-');
        odd |= (uint64_t)pqz_vector_bits(~plain) << at;
    }
    for (size_t at = 0; at < len; at += name[at] + 1u) {
        text[at + name[at]] = '.';
        odd &= ~(UINT64_C(1) << (at + name[at]));
    }
    return odd & ((UINT64_C(1) << len) - 1) ? 0 : len;
}

void pqz_name_text(pqz_buf *out, const uint8_t *name) {
    uint8_t *start = pqz_buf_room(out, 4 * PQZ_NAME_MAX), *text = start;
    size_t plain_len = plain_text(text, name);
    out->len += plain_len;
    if (plain_len) return;
    if (!*name) *text++ = '.';
    for (; *name; name = pqz_name_parent(name)) {
        for (unsigned i = 1, len = *name; i <= len; i++) {
            uint8_t byte = name[i];
            if ((uint8_t)(byte - 'a') < 26 || (uint8_t)(byte - '0') < 10 || byte == '-')
                *text++ = byte;
            else
                text = escape(text, byte);
        }
        *text++ = '.';
    }
    out->len += (size_t)(text - start);
}
