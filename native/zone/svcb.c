/* The parameters of SVCB and HTTPS records (RFC 9460). */
#include <stdlib.h>
#include <sys/socket.h>

#include "zone/fields.h"
#include "zone/rdata.h"
#include "zone/text.h"

enum { MANDATORY, ALPN, NO_DEFAULT_ALPN, PORT, IPV4HINT, ECH, IPV6HINT, DOHPATH, OHTTP, GROUPS };

/* Keys from DOHPATH on are newer than some readers, so they are written by number. */
static const char *const key_names[] = {
    "mandatory", "alpn",     "no-default-alpn", "port",  "ipv4hint",
    "ech",       "ipv6hint", "dohpath",         "ohttp", "tls-supported-groups",
};

typedef struct {
    uint16_t key;
    pqz_bytes value;
} param;

static bool next_param(pqz_bytes *params, param *out) {
    if (params->len < 4 || pqz_get16(params->data + 2) > params->len - 4) return false;
    *out = (param){pqz_get16(params->data), {params->data + 4, pqz_get16(params->data + 2)}};
    *params = pqz_bytes_after(*params, 4 + out->value.len);
    return true;
}

static bool alpn_valid(pqz_bytes value) {
    size_t at = 0;
    while (at < value.len && value.data[at])
        at += value.data[at] + 1u;
    return at && at == value.len;
}

static bool value_valid(param of) {
    size_t len = of.value.len;
    switch (of.key) {
    case MANDATORY:
        return len && len % 2 == 0;
    case ALPN:
        return alpn_valid(of.value);
    case NO_DEFAULT_ALPN:
    case OHTTP:
        return len == 0;
    case PORT:
        return len == 2;
    case IPV4HINT:
        return len && len % 4 == 0;
    case IPV6HINT:
        return len && len % 16 == 0;
    case DOHPATH:
        return len && of.value.data[0] == '/' && memchr(of.value.data, '{', len) &&
               memmem(of.value.data, len, "dns", 3);
    default:
        return true;
    }
}

const char *pqz_svc_params_flaw(pqz_bytes params) {
    pqz_bytes mandatory = {0};
    int previous = -1;
    for (param each; next_param(&params, &each); previous = each.key) {
        if (each.key <= previous) return "has the same key twice";
        if (!value_valid(each)) return "has a key whose value is missing or not valid for it";
        if (each.key == NO_DEFAULT_ALPN && previous != ALPN)
            return "has no-default-alpn without alpn";
        if (each.key == MANDATORY)
            mandatory = each.value;
        else if (mandatory.len && pqz_get16(mandatory.data) == each.key)
            mandatory = pqz_bytes_after(mandatory, 2);
    }
    if (mandatory.len) return "lists a key as mandatory that it lacks, or lists one twice";
    return params.len ? "is cut short" : NULL;
}

static bool parse_key(const pqz_token *word, uint32_t *key, bool *by_name) {
    *by_name = true;
    for (*key = 0; *key < PQZ_COUNT(key_names); ++*key)
        if (pqz_token_is(word, key_names[*key])) return true;
    *key = ECH;
    if (pqz_token_is(word, "echconfig")) return true; /* its name in the drafts */
    *by_name = false;
    return pqz_token_starts(word, "key") &&
           pqz_decimal_parse(word->text + 3, word->len - 3, UINT16_MAX, key);
}

static bool add_item(uint32_t key, const pqz_token *item, pqz_buf *out) {
    if (key == IPV4HINT || key == IPV6HINT)
        return pqz_address_parse(key == IPV4HINT ? AF_INET : AF_INET6, item->text, item->len, out);
    if (key == ALPN) {
        pqz_buf_add8(out, (uint8_t)item->len);
        pqz_buf_add(out, item->text, item->len);
        return item->len <= PQZ_STRING_MAX;
    }
    uint32_t number = 0;
    bool valid = key == MANDATORY ? parse_key(item, &number, &(bool){0})
                                  : pqz_decimal_parse(item->text, item->len, UINT16_MAX, &number);
    pqz_buf_add16(out, number);
    return valid;
}

static int by_leading_key(const void *a, const void *b) {
    return pqz_get16(a) - pqz_get16(b);
}

/* Items are joined by commas, under a second level of escapes (RFC 9460 appendix A.1). */
static bool add_list(uint32_t key, pqz_buf *value, pqz_buf *out) {
    size_t start = out->len;
    char *text = (char *)value->data;
    for (size_t at = 0; at <= value->len; at++) {
        pqz_token item = {.text = text};
        for (; at < value->len && text[at] != ','; at++) {
            if (text[at] == '\\' && ++at == value->len) return false;
            text[item.len++] = text[at];
        }
        if (!item.len || memchr(text, 0, key == ALPN ? 0 : item.len)) return false;
        if (!add_item(key, &item, out)) return false;
    }
    if (key == MANDATORY) qsort(out->data + start, (out->len - start) / 2, 2, by_leading_key);
    return true;
}

static bool add_value(uint32_t key, bool by_name, pqz_buf *value, pqz_buf *out) {
    if (by_name && key == ECH) return pqz_base64_parse(pqz_buf_string(value), value->len, out);
    if (by_name && key != DOHPATH && key != OHTTP && key != NO_DEFAULT_ALPN)
        return add_list(key, value, out);
    pqz_buf_add(out, value->data, value->len);
    return true;
}

static pqz_status read_param(pqz_fields *fields, pqz_buf *out) {
    const pqz_token *token = fields->next++;
    const char *end = token->text + token->len, *equals = memchr(token->text, '=', token->len);
    pqz_token name = *token, value = {.text = end};
    if (equals) {
        name.len = (uint32_t)(equals - token->text);
        value = (pqz_token){.text = equals + 1, .len = token->len - name.len - 1};
        /* The lexer ends a word at a quote, so key="value" is two tokens that touch. */
        if (!value.len && pqz_fields_left(fields) && fields->next->quoted &&
            fields->next->text == end + 1)
            value = *fields->next++;
    }
    uint32_t key;
    bool by_name;
    if (!parse_key(&name, &key, &by_name))
        return pqz_refuse_field(fields, &name, "a known key, or one of key0 to key65535");
    size_t start = out->len;
    pqz_buf_add32(out, key << 16);
    fields->scratch.len = 0;
    if (!pqz_unescape(value.text, value.len, &fields->scratch) ||
        !add_value(key, by_name, &fields->scratch, out)) {
        char wanted[96];
        snprintf(wanted, sizeof wanted, "a value in the form and range that %.30s takes",
                 PQZ_SHOW(&name));
        return pqz_refuse_field(fields, &value, wanted);
    }
    if (out->len > PQZ_RDATA_MAX)
        return pqz_refuse_flaw(fields, "has more RDATA than the limit of 65535 bytes");
    pqz_set16(out->data + start + 2, out->len - start - 4);
    return PQZ_OK;
}

static int by_key(const void *a, const void *b) {
    return ((const param *)a)->key - ((const param *)b)->key;
}

static void add_in_order(pqz_bytes unsorted, pqz_buf *out) {
    param *all = pqz_alloc(unsorted.len / 4 + 1, sizeof *all);
    size_t count = 0;
    while (next_param(&unsorted, &all[count]))
        count++;
    qsort(all, count, sizeof *all, by_key);
    for (size_t i = 0; i < count; i++)
        pqz_buf_add(out, all[i].value.data - 4, all[i].value.len + 4);
    free(all);
}

pqz_status pqz_read_svc_params(pqz_fields *fields) {
    pqz_buf unsorted = {0};
    pqz_status status = PQZ_OK;
    while (status == PQZ_OK && pqz_fields_left(fields))
        status = read_param(fields, &unsorted);
    size_t start = fields->rdata.len;
    if (status == PQZ_OK) add_in_order(pqz_buf_bytes(&unsorted), &fields->rdata);
    pqz_buf_free(&unsorted);
    PQZ_TRY(status);
    const char *flaw = pqz_svc_params_flaw(pqz_bytes_after(pqz_buf_bytes(&fields->rdata), start));
    return flaw ? pqz_refuse_flaw(fields, flaw) : PQZ_OK;
}

static void key_text(pqz_buf *out, uint16_t key) {
    pqz_buf_text(out, key < DOHPATH ? key_names[key] : "key");
    if (key >= DOHPATH) pqz_buf_decimal(out, key);
}

/* Appends the list's first item, and returns its size; or 0 if it needs escapes, on whose two
 * levels readers disagree. */
static size_t item_text(pqz_buf *out, uint16_t key, const uint8_t *item) {
    switch (key) {
    case MANDATORY:
        key_text(out, pqz_get16(item));
        return 2;
    case PORT:
        pqz_buf_decimal(out, pqz_get16(item));
        return 2;
    case IPV4HINT:
        pqz_ipv4_text(out, item);
        return 4;
    case IPV6HINT:
        pqz_ipv6_text(out, item);
        return 16;
    default:
        for (size_t i = 1; i <= item[0]; i++)
            if (item[i] <= ' ' || item[i] > '~' || strchr(",\\\"();", item[i])) return 0;
        pqz_buf_add(out, item + 1, item[0]);
        return item[0] + 1u;
    }
}

static bool value_text(pqz_buf *out, param of) {
    if (of.key == ECH) pqz_base64_text(out, of.value);
    if (of.key >= DOHPATH) pqz_quoted_text(out, of.value);
    if (of.key == ECH || of.key >= DOHPATH) return true;
    for (size_t at = 0, size; at < of.value.len; at += size) {
        if (at) pqz_buf_add8(out, ',');
        size = item_text(out, of.key, of.value.data + at);
        if (!size) return false;
    }
    return true;
}

bool pqz_svc_params_text(pqz_buf *out, pqz_bytes params) {
    for (param each; next_param(&params, &each);) {
        pqz_buf_add8(out, ' ');
        key_text(out, each.key);
        if (!each.value.len && each.key == ECH) return false;
        if (!each.value.len) continue;
        pqz_buf_add8(out, '=');
        if (!value_text(out, each)) return false;
    }
    return true;
}
