#include "rdata/svcb.h"

#include "rdata/encoding.h"

/* Keys from PQZ_SVC_DOHPATH on are newer than some readers, so they are written by number. */
const char *const pqz_svc_key_names[PQZ_SVC_NAMED_KEYS] = {
    "mandatory", "alpn",     "no-default-alpn", "port",  "ipv4hint",
    "ech",       "ipv6hint", "dohpath",         "ohttp", "tls-supported-groups",
};

bool pqz_svc_param_next(pqz_bytes *params, pqz_svc_param *out) {
    if (params->len < 4 || pqz_get16(params->data + 2) > params->len - 4) return false;
    *out =
        (pqz_svc_param){pqz_get16(params->data), {params->data + 4, pqz_get16(params->data + 2)}};
    *params = pqz_bytes_after(*params, 4 + out->value.len);
    return true;
}

static bool alpn_valid(pqz_bytes value) {
    size_t at = 0;
    while (at < value.len && value.data[at])
        at += value.data[at] + 1u;
    return at && at == value.len;
}

static bool value_valid(pqz_svc_param of) {
    size_t len = of.value.len;
    switch (of.key) {
    case PQZ_SVC_MANDATORY:
        return len && len % 2 == 0;
    case PQZ_SVC_ALPN:
        return alpn_valid(of.value);
    case PQZ_SVC_NO_DEFAULT_ALPN:
    case PQZ_SVC_OHTTP:
        return len == 0;
    case PQZ_SVC_PORT:
        return len == 2;
    case PQZ_SVC_IPV4HINT:
        return len && len % 4 == 0;
    case PQZ_SVC_IPV6HINT:
        return len && len % 16 == 0;
    case PQZ_SVC_DOHPATH:
        return len && of.value.data[0] == '/' && memchr(of.value.data, '{', len) &&
               memmem(of.value.data, len, "dns", 3);
    default:
        return true;
    }
}

const char *pqz_svc_params_flaw(pqz_bytes params) {
    pqz_bytes mandatory = {0};
    int previous = -1;
    for (pqz_svc_param each; pqz_svc_param_next(&params, &each); previous = each.key) {
        if (each.key <= previous) return "has the same key twice";
        if (!value_valid(each)) return "has a key whose value is missing or not valid for it";
        if (each.key == PQZ_SVC_NO_DEFAULT_ALPN && previous != PQZ_SVC_ALPN)
            return "has no-default-alpn without alpn";
        if (each.key == PQZ_SVC_MANDATORY)
            mandatory = each.value;
        else if (mandatory.len && pqz_get16(mandatory.data) == each.key)
            mandatory = pqz_bytes_after(mandatory, 2);
    }
    if (mandatory.len) return "lists a key as mandatory that it lacks, or lists one twice";
    return params.len ? "is cut short" : NULL;
}

static void key_text(pqz_buf *out, uint16_t key) {
    pqz_buf_text(out, key < PQZ_SVC_DOHPATH ? pqz_svc_key_names[key] : "key");
    if (key >= PQZ_SVC_DOHPATH) pqz_buf_decimal(out, key);
}

/* Appends one item of a list, and returns its size on the wire. Returns 0 if the item would need
 * escapes, since readers disagree on how those work inside a list. */
static size_t item_text(pqz_buf *out, uint16_t key, const uint8_t *item) {
    switch (key) {
    case PQZ_SVC_MANDATORY:
        key_text(out, pqz_get16(item));
        return 2;
    case PQZ_SVC_PORT:
        pqz_buf_decimal(out, pqz_get16(item));
        return 2;
    case PQZ_SVC_IPV4HINT:
        pqz_ipv4_text(out, item);
        return 4;
    case PQZ_SVC_IPV6HINT:
        pqz_ipv6_text(out, item);
        return 16;
    default:
        for (size_t i = 1; i <= item[0]; i++)
            if (item[i] <= ' ' || item[i] > '~' || strchr(",\\\"();", item[i])) return 0;
        pqz_buf_add(out, item + 1, item[0]);
        return item[0] + 1u;
    }
}

static bool value_text(pqz_buf *out, pqz_svc_param of) {
    if (of.key == PQZ_SVC_ECH) pqz_base64_text(out, of.value);
    if (of.key >= PQZ_SVC_DOHPATH) pqz_quoted_text(out, of.value);
    if (of.key == PQZ_SVC_ECH || of.key >= PQZ_SVC_DOHPATH) return true;
    for (size_t at = 0, size; at < of.value.len; at += size) {
        if (at) pqz_buf_add8(out, ',');
        size = item_text(out, of.key, of.value.data + at);
        if (!size) return false;
    }
    return true;
}

bool pqz_svc_params_text(pqz_buf *out, pqz_bytes params) {
    for (pqz_svc_param each; pqz_svc_param_next(&params, &each);) {
        pqz_buf_add8(out, ' ');
        key_text(out, each.key);
        if (!each.value.len && each.key == PQZ_SVC_ECH) return false;
        if (!each.value.len) continue;
        pqz_buf_add8(out, '=');
        if (!value_text(out, each)) return false;
    }
    return true;
}
