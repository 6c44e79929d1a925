#include "rdata/rdata.h"

#include "rdata/encoding.h"
#include "rdata/loc.h"
#include "rdata/svcb.h"

/* Each of these helpers returns the size of the field that starts `rest`, or PQZ_MALFORMED. */
static size_t fixed(pqz_bytes rest, size_t size) {
    return size <= rest.len ? size : PQZ_MALFORMED;
}

static size_t all_if(pqz_bytes rest, bool valid) {
    return valid ? rest.len : PQZ_MALFORMED;
}

/* A length byte and at least `min_len` bytes after it. */
static size_t counted(pqz_bytes rest, size_t min_len) {
    return rest.len && rest.data[0] >= min_len ? fixed(rest, rest.data[0] + 1u) : PQZ_MALFORMED;
}

static size_t name_size(pqz_bytes rest) {
    size_t len = pqz_name_check(rest);
    return len ? len : PQZ_MALFORMED;
}

static size_t tag_size(pqz_bytes rest) {
    size_t size = counted(rest, 1);
    for (size_t i = 1; size != PQZ_MALFORMED && i < size; i++)
        if (!pqz_is_letter(rest.data[i]) && !pqz_is_digit(rest.data[i])) return PQZ_MALFORMED;
    return size;
}

static bool strings_valid(pqz_bytes rest) {
    size_t at = 0;
    while (at < rest.len)
        at += rest.data[at] + 1u;
    return at && at == rest.len;
}

/* RFC 4034 §4.1.2 */
static bool bitmap_valid(pqz_bytes rest) {
    for (int previous = -1; rest.len; rest = pqz_bytes_after(rest, 2u + rest.data[1])) {
        size_t len = rest.len < 2 ? 0 : rest.data[1];
        if (len < 1 || len > 32 || 2 + len > rest.len) return false;
        if (rest.data[0] <= previous || !rest.data[1 + len]) return false;
        previous = rest.data[0];
    }
    return true;
}

/* RFC 3123 §4 */
static bool apl_valid(pqz_bytes rest) {
    while (rest.len >= 4) {
        size_t family = pqz_get16(rest.data), len = rest.data[3] & 0x7f;
        size_t max_bits = family == 1 ? 32 : family == 2 ? 128 : SIZE_MAX;
        if (4 + len > rest.len || rest.data[2] > max_bits || 8 * len > max_bits) return false;
        if (len && !rest.data[3 + len]) return false;
        rest = pqz_bytes_after(rest, 4 + len);
    }
    return rest.len == 0;
}

/* RFC 4025 §2.3, RFC 8777 §4.2.3 */
static size_t gateway_size(unsigned kind, pqz_bytes rest) {
    static const uint8_t sizes[] = {0, 4, 16};
    return kind < 3 ? fixed(rest, sizes[kind]) : kind == 3 ? name_size(rest) : PQZ_MALFORMED;
}

/* RFC 8005 §5 */
static bool hip_valid(pqz_bytes rest) {
    if (rest.len < 4 || !rest.data[0] || !pqz_get16(rest.data + 2)) return false;
    size_t size = fixed(rest, 4u + rest.data[0] + pqz_get16(rest.data + 2));
    for (; size < rest.len; size = name_size(rest))
        rest = pqz_bytes_after(rest, size);
    return size == rest.len;
}

/* Where the prefix's name starts (RFC 2874 §3.1.1). */
static size_t a6_name_offset(uint8_t prefix_bits) {
    return 1 + 16 - prefix_bits / 8u;
}

static bool a6_valid(pqz_bytes rest) {
    if (!rest.len || rest.data[0] > 128 || a6_name_offset(rest.data[0]) > rest.len) return false;
    pqz_bytes name = pqz_bytes_after(rest, a6_name_offset(rest.data[0]));
    return name.len == (rest.data[0] ? name_size(name) : 0);
}

/* Whether `rest` is one whole field of a kind that few zones have. */
static bool rare_field_valid(pqz_field field, pqz_bytes rest) {
    switch (field) {
    case PQZ_F_LOC:
        return pqz_loc_valid(rest);
    case PQZ_F_SVC_PARAMS:
        return !pqz_svc_params_flaw(rest);
    case PQZ_F_APL:
        return apl_valid(rest);
    case PQZ_F_HIP:
        return hip_valid(rest);
    case PQZ_F_A6:
        return a6_valid(rest);
    case PQZ_F_ATMA:
        return rest.len >= 2;
    case PQZ_F_WKS:
        return rest.len == 1 || (rest.len && rest.len <= 1 + 8192 && rest.data[rest.len - 1]);
    case PQZ_F_IPSECKEY:
        return rest.len >= 2 &&
               gateway_size(rest.data[0], pqz_bytes_after(rest, 2)) != PQZ_MALFORMED;
    case PQZ_F_AMTRELAY:
        return rest.len &&
               ((rest.data[0] & 0x7f) > 3 ||
                gateway_size(rest.data[0] & 0x7f, pqz_bytes_after(rest, 1)) == rest.len - 1);
    case PQZ_F_STRING_OR_NONE:
        return !rest.len || counted(rest, 0) == rest.len;
    default:
        return true;
    }
}

size_t pqz_field_size(pqz_field field, pqz_bytes rest) {
    switch (field) {
    case PQZ_F_U8:
    case PQZ_F_ALGORITHM:
    case PQZ_F_DIGEST_TYPE:
    case PQZ_F_SCHEME:
        return fixed(rest, 1);
    case PQZ_F_U16:
    case PQZ_F_TYPE:
    case PQZ_F_CERT_TYPE:
        return fixed(rest, 2);
    case PQZ_F_U32:
    case PQZ_F_PERIOD:
    case PQZ_F_TIME:
    case PQZ_F_IPV4:
        return fixed(rest, 4);
    case PQZ_F_EUI48:
        return fixed(rest, 6);
    case PQZ_F_EUI64:
    case PQZ_F_ILNP64:
        return fixed(rest, 8);
    case PQZ_F_IPV6:
        return fixed(rest, 16);
    case PQZ_F_NAME:
    case PQZ_F_NAME_ASIS:
        return name_size(rest);
    case PQZ_F_STRING:
    case PQZ_F_SALT:
        return counted(rest, 0);
    case PQZ_F_HASH:
        return counted(rest, 1);
    case PQZ_F_TAG:
        return tag_size(rest);
    case PQZ_F_STRINGS:
        return all_if(rest, strings_valid(rest));
    case PQZ_F_BITMAP:
        return all_if(rest, bitmap_valid(rest));
    case PQZ_F_HEX:
    case PQZ_F_BASE64:
    case PQZ_F_NSAP:
        return all_if(rest, rest.len != 0);
    default:
        return all_if(rest, rare_field_valid(field, rest));
    }
}

bool pqz_rdata_canonicalize(const pqz_type_info *type, uint8_t *rdata, size_t len) {
    size_t at = 0;
    for (const uint8_t *field = type->fields; *field; field++) {
        size_t size = pqz_field_size(*field, (pqz_bytes){rdata + at, len - at});
        if (size == PQZ_MALFORMED) return false;
        if (*field == PQZ_F_NAME) pqz_name_lower(rdata + at);
        if (*field == PQZ_F_A6 && rdata[0]) pqz_name_lower(rdata + a6_name_offset(rdata[0]));
        at += size;
    }
    return at == len;
}

/* Checks a digest's length. `sizes` lists it for digest types 1 to 4, with 0 for any length. */
static const char *digest_flaw(const uint8_t sizes[4], uint8_t type, size_t len) {
    if (type < 1 || type > 4 || !sizes[type - 1] || len == sizes[type - 1]) return NULL;
    return len < sizes[type - 1] ? "has a digest that is too short for its digest type"
                                 : "has a digest that is too long for its digest type";
}

/* Whether a NAPTR's expression is empty, or "!pattern!replacement!" with any delimiter, and perhaps
 * "i" (RFC 3402 §3.2). */
static bool substitution_valid(const uint8_t *string) {
    const uint8_t *text = string + 1, *end = text + string[0];
    if (text == end) return true;
    uint8_t delimiter = *text;
    if (pqz_is_digit(delimiter) || delimiter == '\\' || delimiter == 'i') return false;
    unsigned delimiters = 0;
    for (; text < end; text++) {
        if (!*text || (delimiters == 3 && *text != 'i')) return false;
        if (*text == delimiter) delimiters++;
        if (*text == '\\' && ++text == end) return false;
    }
    return delimiters == 3;
}

static const char *naptr_flaw(pqz_bytes rdata) {
    const uint8_t *flags = rdata.data + 4, *service = flags + 1 + *flags;
    if (substitution_valid(service + 1 + *service)) return NULL;
    return "has a regular expression that is not of the form !pattern!replacement!";
}

/* RFC 1183 §3.1 */
static const char *x25_flaw(pqz_bytes rdata) {
    bool valid = rdata.len > 4;
    for (size_t i = 1; i < rdata.len; i++)
        valid &= pqz_is_digit(rdata.data[i]);
    return valid ? NULL : "has an address that is not four or more digits";
}

const char *pqz_rdata_flaw(uint16_t type, pqz_bytes rdata) {
    switch (type) {
    case PQZ_TYPE_DS:
    case PQZ_TYPE_CDS:
    case PQZ_TYPE_TA:
    case PQZ_TYPE_DLV:
        return digest_flaw((const uint8_t[]){20, 32, 0, 48}, rdata.data[3], rdata.len - 4);
    case PQZ_TYPE_SSHFP:
        return digest_flaw((const uint8_t[]){20, 32, 0, 0}, rdata.data[1], rdata.len - 2);
    case PQZ_TYPE_NAPTR:
        return naptr_flaw(rdata);
    case PQZ_TYPE_X25:
        return x25_flaw(rdata);
    case PQZ_TYPE_MD:
    case PQZ_TYPE_MF:
        return "is of a type that MX replaced (RFC 973), and name servers refuse it";
    default:
        return NULL;
    }
}
