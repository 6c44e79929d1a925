#include "rdata/encoding.h"

#include <arpa/inet.h>

#include "util/status.h"

enum { DAY_SECONDS = 86400, BAD_DIGIT = 0x80 };

static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
static const char base32_digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUV";

static uint8_t base64_values[256], base32_values[256], hex_values[256];
static char base64_pairs[4096][2], hex_pairs[256][2];

/* Fills the lookup tables, which let the coders handle digits without branches. */
__attribute__((constructor)) static void fill_tables(void) {
    memset(base64_values, BAD_DIGIT, 256);
    memset(base32_values, BAD_DIGIT, 256);
    memset(hex_values, BAD_DIGIT, 256);
    for (uint8_t i = 0; i < 64; i++)
        base64_values[(uint8_t)base64_digits[i]] = i;
    for (uint8_t i = 0; i < 32; i++) {
        uint8_t upper = (uint8_t)base32_digits[i], lower = upper | 0x20;
        base32_values[upper] = base32_values[lower] = i;
        if (i < 16) hex_values[upper] = hex_values[lower] = i;
    }
    for (size_t i = 0; i < PQZ_COUNT(base64_pairs); i++)
        memcpy(base64_pairs[i], (char[]){base64_digits[i >> 6], base64_digits[i & 63]}, 2);
    for (size_t i = 0; i < PQZ_COUNT(hex_pairs); i++)
        memcpy(hex_pairs[i], (char[]){base32_digits[i >> 4], base32_digits[i & 15]}, 2);
}

/* The seconds in a unit of time such as "h", or 0 if the letter is no unit. */
static uint32_t unit_seconds(char unit) {
    static const char units[] = "SMHDW";
    static const uint32_t seconds[] = {1, 60, 3600, DAY_SECONDS, 7 * DAY_SECONDS, 0};
    return seconds[strchrnul(units, pqz_upper(unit)) - units];
}

bool pqz_period_parse(const char *text, size_t len, uint32_t *out) {
    if (pqz_decimal_parse(text, len, UINT32_MAX, out)) return true;
    uint64_t total = 0;
    size_t start = 0;
    for (size_t i = 0; i < len; i++) {
        if (pqz_is_digit(text[i])) continue;
        uint32_t count, unit = unit_seconds(text[i]);
        if (!unit || !pqz_decimal_parse(text + start, i - start, UINT32_MAX, &count)) return false;
        total += (uint64_t)count * unit;
        if (total > UINT32_MAX) return false;
        start = i + 1;
    }
    *out = (uint32_t)total;
    return len && start == len;
}

/* Dates are counted in years that begin on 1 March, so that a leap day comes last. */
enum { DAYS_TO_1970 = 719468, DAYS_IN_400_YEARS = 146097 };

static uint32_t days_since_1970(uint32_t year, uint32_t month, uint32_t day) {
    year -= month <= 2;
    uint32_t day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - DAYS_TO_1970;
}

bool pqz_time_parse(const char *text, size_t len, uint32_t *out) {
    if (len != 14) return pqz_decimal_parse(text, len, UINT32_MAX, out);
    uint32_t date, time;
    if (!pqz_decimal_parse(text, 8, UINT32_MAX, &date) ||
        !pqz_decimal_parse(text + 8, 6, 235960, &time))
        return false;
    uint32_t year = date / 10000, month = date / 100 % 100, day = date % 100;
    uint32_t minute = time / 100 % 100, second = time % 100;
    if (year < 1970 || month < 1 || month > 12 || day < 1 || minute > 59 || second > 60)
        return false;
    uint32_t days = days_since_1970(year, month, day);
    if (day > 28 && days >= days_since_1970(year + month / 12, month % 12 + 1, 1)) return false;
    *out = days * DAY_SECONDS + time / 10000 * 3600 + minute * 60 + second;
    return true;
}

/* Writes YYYYMMDDHHmmSS. It is called for every RRSIG, where gmtime and strftime are too slow. */
void pqz_time_text(pqz_buf *out, uint32_t time) {
    uint32_t quarter_days = 4 * (time / DAY_SECONDS + DAYS_TO_1970) + 3;
    uint32_t century = quarter_days / DAYS_IN_400_YEARS;
    uint32_t in_century = quarter_days % DAYS_IN_400_YEARS | 3;
    uint32_t day_of_year = in_century % 1461 / 4, from_march = (5 * day_of_year + 2) / 153;
    uint32_t year = 100 * century + in_century / 1461 + (from_march >= 10);
    uint32_t month = (from_march + 2) % 12 + 1, day = day_of_year - (153 * from_march + 2) / 5 + 1;
    const uint32_t pairs[] = {year / 100,       year % 100,     month,    day,
                              time / 3600 % 24, time / 60 % 60, time % 60};
    uint8_t *text = pqz_buf_extend(out, 2 * PQZ_COUNT(pairs));
    for (size_t i = 0; i < PQZ_COUNT(pairs); i++) {
        text[2 * i] = (uint8_t)('0' + pairs[i] / 10);
        text[2 * i + 1] = (uint8_t)('0' + pairs[i] % 10);
    }
}

int pqz_unescape_next(const char **text, const char *end) {
    const char *at = (*text)++;
    if (*at != '\\') return (uint8_t)*at;
    if (end - at < 2) return -1;
    if (!pqz_is_digit(at[1])) return (uint8_t)(*(*text)++);
    uint32_t byte;
    if (end - at < 4 || !pqz_decimal_parse(at + 1, 3, UINT8_MAX, &byte)) return -1;
    *text += 3;
    return (int)byte;
}

bool pqz_unescape(const char *text, size_t len, pqz_buf *out) {
    uint8_t *bytes = pqz_buf_room(out, len);
    for (const char *end = text + len; text < end; out->len++) {
        int byte = pqz_unescape_next(&text, end);
        if (byte < 0) return false;
        *bytes++ = (uint8_t)byte;
    }
    return true;
}

void pqz_quoted_text(pqz_buf *out, pqz_bytes bytes) {
    uint8_t *text = pqz_buf_room(out, 4 * bytes.len + 2);
    *text++ = '"';
    for (size_t i = 0; i < bytes.len; i++) {
        uint8_t byte = bytes.data[i];
        if (byte < ' ' || byte > '~') {
            text = pqz_escape_byte(text, byte);
            continue;
        }
        if (byte == '"' || byte == '\\') *text++ = '\\';
        *text++ = byte;
    }
    *text++ = '"';
    out->len = (size_t)(text - out->data);
}

bool pqz_address_parse(int family, const char *text, size_t len, pqz_buf *out) {
    char terminated[INET6_ADDRSTRLEN];
    if (len >= sizeof terminated) return false;
    memcpy(terminated, text, len);
    terminated[len] = 0;
    return inet_pton(family, terminated, pqz_buf_extend(out, family == AF_INET ? 4 : 16)) == 1;
}

void pqz_ipv4_text(pqz_buf *out, const uint8_t *address) {
    for (int i = 0; i < 4; i++) {
        if (i) pqz_buf_add8(out, '.');
        pqz_buf_decimal(out, address[i]);
    }
}

/* Writes the form of RFC 5952 §4. inet_ntop does the same at ten times the cost. */
void pqz_ipv6_text(pqz_buf *out, const uint8_t *address) {
    int gap = -1, gap_len = 1;
    for (int i = 0, zeros = 0; i < 8; i++) {
        zeros = pqz_get16(address + 2 * i) ? 0 : zeros + 1;
        if (zeros <= gap_len) continue;
        gap = i + 1 - zeros;
        gap_len = zeros;
    }
    for (int i = 0; i < 8; i++) {
        if (i == gap) {
            pqz_buf_text(out, i + gap_len == 8 ? "::" : ":");
            i += gap_len - 1;
            continue;
        }
        if (i) pqz_buf_add8(out, ':');
        unsigned group = pqz_get16(address + 2 * i);
        for (int shift = 12; shift >= 0; shift -= 4)
            if (group >> shift || !shift)
                pqz_buf_add8(out, base32_digits[group >> shift & 15] | 32);
    }
}

/* Decodes four digits, and notes a bad one in *flaws. */
static uint32_t base64_group(const uint8_t *digits, unsigned *flaws) {
    uint32_t a = base64_values[digits[0]], b = base64_values[digits[1]];
    uint32_t c = base64_values[digits[2]], d = base64_values[digits[3]];
    *flaws |= a | b | c | d;
    return a << 18 | b << 12 | c << 6 | d;
}

bool pqz_base64_parse(const char *text, size_t len, pqz_buf *out) {
    if (len == 0 || len % 4) return len == 0;
    uint8_t *bytes = pqz_buf_room(out, len / 4 * 3 + 1), last[4];
    unsigned flaws = 0;
    for (size_t i = 0; i < len - 4; i += 4, bytes += 3)
        memcpy(bytes, &(uint32_t){htonl(base64_group((const uint8_t *)text + i, &flaws) << 8)}, 4);

    memcpy(last, text + len - 4, 4);
    unsigned padding = last[3] != '=' ? 0 : last[2] != '=' ? 1 : 2;
    memset(last + 4 - padding, 'A', padding);
    uint32_t group = base64_group(last, &flaws);
    pqz_set32(bytes, group << 8);
    out->len += len / 4 * 3 - padding;
    return !(flaws & BAD_DIGIT) && !(group & ((1u << 8 * padding) - 1));
}

static void base64_group_text(uint8_t *text, uint32_t group) {
    memcpy(text, base64_pairs[group >> 12], 2);
    memcpy(text + 2, base64_pairs[group & 0xfff], 2);
}

void pqz_base64_text(pqz_buf *out, pqz_bytes bytes) {
    uint8_t *text = pqz_buf_extend(out, (bytes.len + 2) / 3 * 4), last[4] = {0};
    size_t i = 0;
    for (; i + 4 <= bytes.len; i += 3, text += 4)
        base64_group_text(text, pqz_get32(bytes.data + i) >> 8);
    size_t left = bytes.len - i;
    if (!left) return;
    memcpy(last, bytes.data + i, left);
    base64_group_text(text, pqz_get32(last) >> 8);
    memset(text + left + 1, '=', 3 - left);
}

bool pqz_base32_parse(const char *text, size_t len, pqz_buf *out) {
    uint8_t *bytes = pqz_buf_extend(out, len * 5 / 8);
    unsigned held = 0, bits = 0, flaws = 0;
    for (size_t i = 0; i < len; i++) {
        flaws |= base32_values[(uint8_t)text[i]];
        held = held << 5 | base32_values[(uint8_t)text[i]];
        if ((bits += 5) >= 8) *bytes++ = (uint8_t)(held >> (bits -= 8));
    }
    return !(flaws & BAD_DIGIT) && bits < 5 && !(held & ((1u << bits) - 1));
}

void pqz_base32_text(pqz_buf *out, pqz_bytes bytes) {
    uint8_t *text = pqz_buf_extend(out, (bytes.len * 8 + 4) / 5);
    unsigned held = 0, bits = 0;
    for (size_t i = 0; i < bytes.len; i++) {
        held = held << 8 | bytes.data[i];
        for (bits += 8; bits >= 5; bits -= 5)
            *text++ = base32_digits[held >> (bits - 5) & 31];
    }
    if (bits) *text = base32_digits[held << (5 - bits) & 31];
}

bool pqz_hex_parse(const char *text, size_t len, pqz_buf *out) {
    uint8_t *bytes = pqz_buf_room(out, len / 2);
    unsigned flaws = 0;
    for (size_t i = 0; i < len / 2; i++) {
        unsigned high = hex_values[(uint8_t)text[2 * i]],
                 low = hex_values[(uint8_t)text[2 * i + 1]];
        flaws |= high | low;
        bytes[i] = (uint8_t)(high << 4 | low);
    }
    if (len % 2 || flaws & BAD_DIGIT) return false;
    out->len += len / 2;
    return true;
}

void pqz_hex_text(pqz_buf *out, pqz_bytes bytes) {
    uint8_t *text = pqz_buf_extend(out, 2 * bytes.len);
    for (size_t i = 0; i < bytes.len; i++)
        memcpy(text + 2 * i, hex_pairs[bytes.data[i]], 2);
}
