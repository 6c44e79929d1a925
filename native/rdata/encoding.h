/* The spellings of numbers, times and bytes in a master file. No function here depends on the
 * locale, and each parser takes the whole text or fails. */
#pragma once

#include "util/buf.h"

static inline bool pqz_is_digit(int c) {
    return (unsigned)(c - '0') < 10;
}
static inline bool pqz_is_letter(int c) {
    return (unsigned)((c | 0x20) - 'a') < 26;
}
static inline char pqz_upper(char c) {
    return (unsigned)(c - 'a') < 26 ? (char)(c - 'a' + 'A') : c;
}
/* Whether the text starts with the prefix, without regard to case. */
static inline bool pqz_starts_with(const char *text, size_t len, const char *prefix) {
    for (size_t i = 0; prefix[i]; i++)
        if (i == len || pqz_upper(text[i]) != pqz_upper(prefix[i])) return false;
    return true;
}

static inline bool pqz_decimal_parse(const char *text, size_t len, uint32_t max, uint32_t *out) {
    uint64_t value = 0;
    for (size_t i = 0; i < len; i++) {
        value = value * 10 + (uint8_t)(text[i] - '0');
        if (!pqz_is_digit(text[i]) || value > max) return false;
    }
    *out = (uint32_t)value;
    return len != 0;
}
/* Reads seconds, or counts with units, as in 1h30m. */
bool pqz_period_parse(const char *text, size_t len, uint32_t *out);
/* Reads YYYYMMDDHHmmSS or Unix seconds, modulo 2^32 (RFC 4034 §3.2). */
bool pqz_time_parse(const char *text, size_t len, uint32_t *out);
void pqz_time_text(pqz_buf *out, uint32_t time);

/* Takes one character, \X or \DDD off *text. Returns its byte, or -1 for a bad escape. */
int pqz_unescape_next(const char **text, const char *end);
bool pqz_unescape(const char *text, size_t len, pqz_buf *out);
/* Writes \DDD, and returns its end. */
static inline uint8_t *pqz_escape_byte(uint8_t *text, uint8_t byte) {
    memcpy(text, (uint8_t[]){'\\', '0' + byte / 100, '0' + byte / 10 % 10, '0' + byte % 10}, 4);
    return text + 4;
}
void pqz_quoted_text(pqz_buf *out, pqz_bytes bytes);

/* `family` is AF_INET or AF_INET6. */
bool pqz_address_parse(int family, const char *text, size_t len, pqz_buf *out);
void pqz_ipv4_text(pqz_buf *out, const uint8_t *address);
void pqz_ipv6_text(pqz_buf *out, const uint8_t *address);

bool pqz_base64_parse(const char *text, size_t len, pqz_buf *out);
void pqz_base64_text(pqz_buf *out, pqz_bytes bytes);
/* These use the extended hex alphabet, without padding (RFC 5155 §3.3). */
bool pqz_base32_parse(const char *text, size_t len, pqz_buf *out);
void pqz_base32_text(pqz_buf *out, pqz_bytes bytes);
/* Appends the bytes that `text` spells in hex, or returns false. */
bool pqz_hex_parse(const char *text, size_t len, pqz_buf *out);
void pqz_hex_text(pqz_buf *out, pqz_bytes bytes);
