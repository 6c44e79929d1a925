#include "rdata/text.h"

#include "rdata/encoding.h"
#include "rdata/loc.h"
#include "rdata/rdata.h"
#include "rdata/svcb.h"

void pqz_type_info_text(pqz_buf *out, const pqz_type_info *info, uint16_t type) {
    if (info->support == PQZ_NUMBER_ONLY) {
        pqz_buf_text(out, "TYPE");
        pqz_buf_decimal(out, type);
        return;
    }
    memcpy(pqz_buf_room(out, sizeof info->mnemonic), info->mnemonic, sizeof info->mnemonic);
    out->len += strlen(info->mnemonic);
}

void pqz_type_text(pqz_buf *out, uint16_t type) {
    pqz_type_info_text(out, pqz_type_find(type), type);
}

/* Appends a quoted string, or returns false if it is not ASCII. Outside TXT records, dnspython
 * takes \DDD above 127 for a character and not a byte. */
static bool ascii_text(pqz_buf *out, pqz_bytes bytes) {
    for (size_t i = 0; i < bytes.len; i++)
        if (bytes.data[i] > 127) return false;
    pqz_quoted_text(out, bytes);
    return true;
}

static void strings_text(pqz_buf *out, pqz_bytes strings) {
    for (size_t at = 0; at < strings.len; at += strings.data[at] + 1u) {
        if (at) pqz_buf_add8(out, ' ');
        pqz_quoted_text(out, (pqz_bytes){strings.data + at + 1, strings.data[at]});
    }
}

static void bitmap_text(pqz_buf *out, pqz_bytes bitmap) {
    for (; bitmap.len; bitmap = pqz_bytes_after(bitmap, 2u + bitmap.data[1]))
        for (unsigned i = 0; i < bitmap.data[1]; i++)
            for (unsigned bits = bitmap.data[2 + i], bit = 0; bits;
                 bits = bits << 1 & 0xff, bit++) {
                if (!(bits & 0x80)) continue;
                pqz_buf_add8(out, ' ');
                pqz_type_text(out, (uint16_t)(bitmap.data[0] << 8 | i << 3 | bit));
            }
}

static void grouped_hex_text(pqz_buf *out, pqz_bytes bytes, size_t group, char separator) {
    for (size_t at = 0; at < bytes.len; at += group) {
        if (at) pqz_buf_add8(out, separator);
        pqz_hex_text(out, (pqz_bytes){bytes.data + at, group});
    }
}

/* Appends a space and the field, or returns false if that has no text that everyone reads. */
static bool field_text(pqz_buf *out, pqz_field field, pqz_bytes bytes) {
    if (field != PQZ_F_BITMAP && field != PQZ_F_SVC_PARAMS) pqz_buf_add8(out, ' ');
    switch (field) {
    case PQZ_F_U8:
    case PQZ_F_ALGORITHM:
    case PQZ_F_DIGEST_TYPE:
        pqz_buf_decimal(out, bytes.data[0]);
        break;
    case PQZ_F_U16:
    case PQZ_F_CERT_TYPE:
        pqz_buf_decimal(out, pqz_get16(bytes.data));
        break;
    case PQZ_F_U32:
    case PQZ_F_PERIOD:
        pqz_buf_decimal(out, pqz_get32(bytes.data));
        break;
    case PQZ_F_TIME:
        pqz_time_text(out, pqz_get32(bytes.data));
        break;
    case PQZ_F_TYPE:
        pqz_type_text(out, pqz_get16(bytes.data));
        break;
    case PQZ_F_NAME:
    case PQZ_F_NAME_ASIS:
        pqz_name_text(out, bytes.data);
        return bytes.len == 1 || bytes.data[1] != '@'; /* which ldns takes for the origin */
    case PQZ_F_IPV4:
        pqz_ipv4_text(out, bytes.data);
        break;
    case PQZ_F_IPV6:
        pqz_ipv6_text(out, bytes.data);
        break;
    case PQZ_F_TAG:
        pqz_buf_add(out, bytes.data + 1, bytes.len - 1);
        break;
    case PQZ_F_SALT:
        if (bytes.len == 1) pqz_buf_add8(out, '-');
        pqz_hex_text(out, pqz_bytes_after(bytes, 1));
        break;
    case PQZ_F_HASH:
        pqz_base32_text(out, pqz_bytes_after(bytes, 1));
        break;
    case PQZ_F_EUI48:
    case PQZ_F_EUI64:
        grouped_hex_text(out, bytes, 1, '-');
        break;
    case PQZ_F_ILNP64:
        grouped_hex_text(out, bytes, 2, ':');
        break;
    case PQZ_F_STRINGS:
        strings_text(out, bytes);
        break;
    case PQZ_F_HEX:
        pqz_hex_text(out, bytes);
        break;
    case PQZ_F_BASE64:
        pqz_base64_text(out, bytes);
        break;
    case PQZ_F_BITMAP:
        bitmap_text(out, bytes);
        break;
    case PQZ_F_LOC:
        pqz_loc_text(out, bytes);
        break;
    case PQZ_F_STRING:
        return ascii_text(out, pqz_bytes_after(bytes, 1));
    case PQZ_F_VALUE:
        return ascii_text(out, bytes);
    case PQZ_F_SVC_PARAMS:
        return pqz_svc_params_text(out, bytes);
    default:
        return false;
    }
    return true;
}

/* Appends every field, or returns false if one of them has no text that all readers accept. */
static bool fields_text(pqz_buf *out, const pqz_type_info *type, pqz_bytes rdata) {
    for (const uint8_t *field = type->fields; *field; field++) {
        size_t size = pqz_field_size(*field, rdata);
        if (size == PQZ_MALFORMED || !field_text(out, *field, (pqz_bytes){rdata.data, size}))
            return false;
        rdata = pqz_bytes_after(rdata, size);
    }
    return rdata.len == 0;
}

void pqz_rdata_text(pqz_buf *out, const pqz_type_info *type, pqz_bytes rdata) {
    size_t start = out->len;
    if (type->support == PQZ_TEXT_FORM && fields_text(out, type, rdata)) return;
    out->len = start;
    pqz_buf_text(out, " \\# ");
    pqz_buf_decimal(out, rdata.len);
    if (rdata.len) pqz_buf_add8(out, ' ');
    pqz_hex_text(out, rdata);
}
