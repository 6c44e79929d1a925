#include "reader/fields/naming.h"

#include <idn2.h>

#include "util/vector.h"

static const uint8_t root[] = {0};

static bool is_absolute(const pqz_token *token) {
    return pqz_name_is_absolute(token->text, token->len);
}

static bool is_at_sign(const pqz_token *token) {
    return token->len == 1 && token->text[0] == '@';
}

static bool is_ascii(const char *text, size_t len) {
    for (size_t i = 0; i < len; i++)
        if (text[i] & 0x80) return false;
    return true;
}

/* Appends a label's xn-- form, or else the label as it is. Returns libidn2's result. */
static int label_to_ascii(const char *label, size_t len, pqz_buf *out) {
    size_t start = out->len;
    pqz_buf_add(out, label, len);
    if (is_ascii(label, len)) return IDN2_OK;
    char *ascii = NULL;
    int result = idn2_to_ascii_8z(pqz_buf_string(out) + start, &ascii,
                                  IDN2_NFC_INPUT | IDN2_NONTRANSITIONAL);
    if (result == IDN2_MALLOC) pqz_out_of_memory();
    if (result == IDN2_OK && memchr(label, '\\', len)) result = IDN2_DISALLOWED;
    if (result == IDN2_OK) {
        out->len = start;
        pqz_buf_text(out, ascii);
    }
    idn2_free(ascii);
    return result;
}

/* The instance in "instance._service._tcp" is UTF-8 by design (RFC 6763 §4.1.1). */
static bool is_service(const char *text, const char *end) {
    const char *dot = text < end && *text == '_' ? memchr(text, '.', (size_t)(end - text)) : NULL;
    return dot && (pqz_starts_with(dot, (size_t)(end - dot), "._tcp") ||
                   pqz_starts_with(dot, (size_t)(end - dot), "._udp"));
}

/* Appends the name with each label in its xn-- form. Returns the worst of libidn2's results. */
static int name_to_ascii(const pqz_token *token, pqz_buf *out) {
    int worst = IDN2_OK;
    for (const char *label = token->text, *end = label + token->len; label < end;) {
        const char *after = label;
        while (after < end && *after != '.')
            after += *after == '\\' && after + 1 < end ? 2 : 1;
        if (after < end && is_service(after + 1, end)) {
            pqz_buf_add(out, label, (size_t)(after - label));
        } else {
            int result = label_to_ascii(label, (size_t)(after - label), out);
            if (result != IDN2_OK && worst != IDN2_ENCODING_ERROR) worst = result;
        }
        if (after < end) pqz_buf_add8(out, '.');
        label = after + (after < end);
    }
    return worst;
}

static pqz_status read_ascii(pqz_notes *notes, const pqz_token *token, const uint8_t *origin,
                             uint8_t *out) {
    const char *fault = pqz_name_parse(token->text, token->len, origin, out);
    if (!fault) return PQZ_OK;
    if (fault == pqz_origin_unknown)
        return pqz_refuse_at(PQZ_EORIGIN, notes, notes->position,
                             "Give the zone's name as the origin, or add an $ORIGIN line.",
                             "The name \"%s\" %s.", PQZ_SHOW(token), fault);
    bool too_long = fault == pqz_label_too_long || fault == pqz_name_too_long;
    return pqz_refuse(notes, too_long ? "Shorten it." : "Correct the name.", "The name \"%s\" %s.",
                      PQZ_SHOW(token), fault);
}

static pqz_status read_converted(pqz_notes *notes, const pqz_token *token, pqz_buf *ascii,
                                 const uint8_t *origin, uint8_t *out) {
    int result = name_to_ascii(token, ascii);
    if (result == IDN2_ENCODING_ERROR)
        return pqz_refuse(notes, "Save the file as UTF-8, or write the name in its xn-- form.",
                          "The name \"%s\" is in an encoding other than ASCII or UTF-8.",
                          PQZ_SHOW(token));
    pqz_token converted = {.text = pqz_buf_string(ascii), .len = (uint32_t)ascii->len};
    PQZ_TRY(read_ascii(notes, &converted, origin, out));
    if (result != IDN2_OK)
        pqz_warn(notes, notes->position, PQZ_WARN_IDN,
                 "The name \"%s\" has no IDN (xn--) form, so its bytes are kept: %s.",
                 PQZ_SHOW(token), idn2_strerror(result));
    else if (converted.len != token->len || memcmp(converted.text, token->text, token->len) != 0)
        pqz_warn(notes, notes->position, PQZ_WARN_IDN,
                 "The name \"%s\" is not ASCII, and was read in its IDN form, %s", PQZ_SHOW(token),
                 pqz_show_name(out).text);
    return PQZ_OK;
}

/* Reads a name that is absolute or relative to `origin`, converting any Unicode in it. */
static pqz_status read_under(pqz_notes *notes, const pqz_token *token, const uint8_t *origin,
                             uint8_t *out) {
    if (token->plain || token->len > 4 * PQZ_NAME_MAX || is_ascii(token->text, token->len))
        return read_ascii(notes, token, origin, out);
    pqz_buf ascii = {0};
    pqz_status status = read_converted(notes, token, &ascii, origin, out);
    pqz_buf_free(&ascii);
    return status;
}

/* Whether a relative name ended in the zone's name even before the origin was added. `written` gets
 * the name without the origin. */
static bool spells_out_apex(const pqz_naming *naming, const uint8_t *name, uint8_t *written) {
    size_t len = pqz_name_len(name) - pqz_name_len(naming->origin);
    if (!naming->apex[0] || !naming->origin[0] || len + 1 < pqz_name_len(naming->apex))
        return false;
    memcpy(written, name, len);
    written[len] = 0;
    pqz_name_lower(written);
    return pqz_name_within(written, naming->apex);
}

bool pqz_token_is_dotted(const pqz_token *token) {
    if (is_absolute(token)) return false;
    for (size_t i = 0; i < token->len; i += token->text[i] == '\\' ? 2 : 1)
        if (token->text[i] == '.') return true;
    return false;
}

/* Whether some record of the file has this name as its owner. */
static bool is_an_owner(const pqz_naming *naming, const uint8_t *name) {
    uint8_t lower[PQZ_NAME_MAX];
    pqz_name_copy(lower, name);
    pqz_name_lower(lower);
    return pqz_name_set_has(naming->owners, lower);
}

/* `name` was read as relative. Makes it absolute if the file's dialect says that this was meant,
 * and warns in that case or if it is in doubt. */
static void reconsider_relative(const pqz_naming *naming, const pqz_token *token, uint8_t *name) {
    pqz_notes *notes = naming->notes;
    bool dotted = pqz_token_is_dotted(token);
    if (!naming->dotless && !dotted) return;
    uint8_t written[PQZ_NAME_MAX];
    bool complete = spells_out_apex(naming, name, written);
    bool like_the_soa = complete && naming->dotless;
    if (like_the_soa ||
        (dotted && naming->dotted_is_whole && naming->origin[0] && !is_an_owner(naming, name))) {
        name[pqz_name_len(name) - pqz_name_len(naming->origin)] = 0;
        pqz_warn(notes, notes->position, PQZ_WARN_MISSING_DOT,
                 "\"%s\" has no final dot. Like %s, it was taken as absolute.", PQZ_SHOW(token),
                 naming->dotless ? "the SOA's owner"
                                 : "the zone's name servers, which lack theirs");
    } else if (complete || (naming->dotless && dotted)) {
        pqz_warn(notes, notes->position, PQZ_WARN_MISSING_DOT,
                 "\"%s\" has no final dot, so it is relative and means \"%s\". Add the dot if that "
                 "is not meant.",
                 PQZ_SHOW(token), pqz_show_name(name).text);
    }
}

/* GoDaddy writes an SRV record's owner as "_sip._tcp.@". */
static bool ends_in_at_sign(const pqz_token *token) {
    return token->len > 2 && token->text[token->len - 1] == '@' &&
           pqz_name_is_absolute(token->text, token->len - 1);
}

pqz_status pqz_read_name(const pqz_naming *naming, const pqz_token *token,
                         uint8_t out[PQZ_NAME_MAX]) {
    pqz_notes *notes = naming->notes;
    const uint8_t *origin = naming->has_origin ? naming->origin : NULL;
    const uint8_t *at_sign = naming->at_is_apex && !naming->origin[0] ? naming->apex : origin;
    if (is_at_sign(token)) return read_under(notes, token, at_sign, out);
    if (ends_in_at_sign(token)) {
        pqz_token front = {.text = token->text, .len = token->len - 2};
        PQZ_TRY(read_under(notes, &front, at_sign, out));
        pqz_warn(notes, notes->position, PQZ_WARN_ORIGIN,
                 "The \"@\" at the end of \"%s\" was read as the origin, giving \"%s\". BIND would "
                 "take it for a label.",
                 PQZ_SHOW(token), pqz_show_name(out).text);
        return PQZ_OK;
    }
    PQZ_TRY(read_under(notes, token, origin, out));
    if (!is_absolute(token) && naming->has_apex) reconsider_relative(naming, token, out);
    return PQZ_OK;
}

/* A fast path for a short plain name that is absolute or has one label. Returns its length, or 0
 * for any other name, valid or not. */
static size_t read_quickly(const pqz_naming *naming, const pqz_token *token, uint8_t *out) {
    size_t len = token->len, label = 0;
    if (!token->plain || len > PQZ_LABEL_MAX || token->text[0] == '@') return 0;
    uint64_t dots = 0;
    for (size_t at = 0; at < len; at += PQZ_VECTOR_BYTES) {
        pqz_vector bytes = pqz_vector_load(token->text + at);
        pqz_vector_store(out + 1 + at, bytes | (PQZ_VECTOR_BETWEEN(bytes, 'A', 'Z') & 0x20));
        dots |= (uint64_t)pqz_vector_bits(bytes == '.') << at;
    }
    dots &= (UINT64_C(1) << len) - 1;
    if (!dots) {
        size_t origin_len = pqz_name_len(naming->origin);
        if (!naming->has_origin || naming->dotless || 1 + len + origin_len > PQZ_NAME_MAX) return 0;
        out[0] = (uint8_t)len;
        pqz_name_lower(pqz_copy_short(out + 1 + len, naming->origin, origin_len));
        return 1 + len + origin_len;
    }
    bool empty = dots & (dots << 1 | 1);
    if (empty || !(dots >> (len - 1))) return 0;
    for (; dots; dots &= dots - 1) {
        size_t dot = (size_t)__builtin_ctzll(dots);
        out[label] = (uint8_t)(dot - label);
        label = dot + 1;
    }
    out[len] = 0;
    return len + 1;
}

pqz_status pqz_read_lower_name(const pqz_naming *naming, const pqz_token *token,
                               uint8_t out[PQZ_NAME_MAX], size_t *len) {
    *len = read_quickly(naming, token, out);
    if (*len) return PQZ_OK;
    PQZ_TRY(pqz_read_name(naming, token, out));
    pqz_name_lower(out);
    *len = pqz_name_len(out);
    return PQZ_OK;
}

/* Whether the token, taken as absolute, is the origin. */
static bool repeats_origin(const pqz_naming *naming, const pqz_token *token) {
    uint8_t name[PQZ_NAME_MAX], origin[PQZ_NAME_MAX];
    if (pqz_name_parse(token->text, token->len, root, name)) return false;
    pqz_name_copy(origin, naming->origin);
    pqz_name_lower(origin);
    pqz_name_lower(name);
    return pqz_name_equal(name, origin);
}

pqz_status pqz_read_zone_name(const pqz_naming *naming, const pqz_token *token,
                              uint8_t out[PQZ_NAME_MAX], bool *lacked_dot) {
    *lacked_dot = !is_absolute(token) && !is_at_sign(token) &&
                  (!naming->has_origin || repeats_origin(naming, token));
    if (!*lacked_dot) return pqz_read_name(naming, token, out);
    PQZ_TRY(read_under(naming->notes, token, root, out));
    pqz_warn(naming->notes, naming->notes->position, PQZ_WARN_MISSING_DOT,
             "\"%s\" has no final dot, but names the zone, so it was taken as absolute.",
             PQZ_SHOW(token));
    return PQZ_OK;
}

pqz_status pqz_read_origin(pqz_naming *naming, const pqz_token *token, bool before_soa) {
    uint8_t origin[PQZ_NAME_MAX];
    PQZ_TRY(before_soa ? pqz_read_zone_name(naming, token, origin, &(bool){0})
                       : pqz_read_name(naming, token, origin));
    pqz_name_copy(naming->origin, origin);
    naming->has_origin = true;
    return PQZ_OK;
}

void pqz_naming_set_zone(pqz_naming *naming, const uint8_t *zone) {
    if (!naming->has_apex) pqz_name_copy(naming->apex, zone);
    if (!naming->has_origin) pqz_name_copy(naming->origin, naming->apex);
    naming->has_apex = naming->has_origin = true;
}

const char *pqz_name_parse_unicode(const char *text, size_t len, uint8_t out[PQZ_NAME_MAX]) {
    if (len > 8 * PQZ_NAME_MAX || is_ascii(text, len)) return pqz_name_parse(text, len, root, out);
    pqz_buf ascii = {0};
    int result = name_to_ascii(&(pqz_token){.text = text, .len = (uint32_t)len}, &ascii);
    const char *fault = pqz_name_parse(pqz_buf_string(&ascii), ascii.len, root, out);
    pqz_buf_free(&ascii);
    return result == IDN2_ENCODING_ERROR ? "is in an encoding other than ASCII or UTF-8" : fault;
}

pqz_status pqz_naming_start(pqz_naming *naming, const char *origin) {
    origin += strspn(origin, " \t");
    size_t len = strnlen(origin, 8 * PQZ_NAME_MAX);
    while (len && strchr(" \t\r\n", origin[len - 1]))
        len--;
    if (!len) return PQZ_OK;
    pqz_token token = {.text = origin, .len = (uint32_t)len};
    const char *fault = pqz_name_parse_unicode(origin, len, naming->origin);
    if (!fault && (is_at_sign(&token) || strcspn(origin, " \t:") < len))
        fault = "is not a domain name";
    if (fault)
        return pqz_fail(PQZ_EORIGIN, "Give the zone's name, such as example.org.",
                        "The origin \"%s\" %s.", PQZ_SHOW(&token), fault);
    pqz_name_copy(naming->apex, naming->origin);
    pqz_name_lower(naming->apex);
    naming->has_origin = naming->has_apex = true;
    return PQZ_OK;
}
