#include "reader/input/notes.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>

#include "rdata/encoding.h"
#include "rdata/name.h"

static const char *const kind_words[PQZ_WARNING_KINDS] = {
    [PQZ_WARN_DNSSEC] = "dnssec",
    [PQZ_WARN_PSEUDO_RECORD] = "pseudo-record",
    [PQZ_WARN_OUT_OF_ZONE] = "out-of-zone",
    [PQZ_WARN_DEFAULT_TTL] = "default-ttl",
    [PQZ_WARN_LARGE_TTL] = "large-ttl",
    [PQZ_WARN_MIXED_TTLS] = "mixed-ttls",
    [PQZ_WARN_MISSING_DOT] = "missing-dot",
    [PQZ_WARN_OWNER] = "owner",
    [PQZ_WARN_IDN] = "idn",
    [PQZ_WARN_LONG_STRING] = "long-string",
    [PQZ_WARN_TYPOGRAPHY] = "typography",
    [PQZ_WARN_STRAY_DS] = "stray-ds",
    [PQZ_WARN_APEX_NS] = "apex-ns",
    [PQZ_WARN_BELOW_DNAME] = "below-dname",
    [PQZ_WARN_TRANSFER] = "transfer",
    [PQZ_WARN_IPSECKEY] = "ipseckey",
    [PQZ_WARN_ORIGIN] = "origin",
};

/* A stretch of input that comes from one file, and where in that file it starts. */
typedef struct {
    uint32_t position, line;
    char *file;
} stretch;

static char *copy_of(const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(pqz_alloc(size, 1), text, size);
}

void pqz_notes_enter(pqz_notes *notes, uint32_t position, const char *file, uint32_t line) {
    pqz_buf_add(&notes->stretches, &(stretch){position, line, copy_of(file)}, sizeof(stretch));
}

static const stretch *stretch_of(const pqz_notes *notes, uint32_t position) {
    const stretch *all = (const stretch *)notes->stretches.data;
    size_t index = notes->stretches.len / sizeof *all - 1;
    while (index && all[index].position > position)
        index--;
    return &all[index];
}

const char *pqz_notes_file(const pqz_notes *notes, uint32_t position) {
    return stretch_of(notes, position)->file;
}

uint32_t pqz_notes_line(const pqz_notes *notes, uint32_t position) {
    const stretch *within = stretch_of(notes, position);
    return position ? within->line + (position - within->position) : 0;
}

static size_t kept_of(const pqz_notes *notes, pqz_warning_kind kind) {
    return PQZ_MIN(notes->counts[kind], PQZ_WARNINGS_OF_A_KIND);
}

void pqz_notes_forget_warnings(pqz_notes *notes) {
    for (pqz_warning_kind kind = 0; kind < PQZ_WARNING_KINDS; kind++) {
        for (size_t i = 0; i < kept_of(notes, kind); i++)
            free(notes->warnings[kind][i].message);
        notes->counts[kind] = 0;
    }
}

void pqz_notes_free(pqz_notes *notes) {
    for (size_t i = 0; i < notes->stretches.len / sizeof(stretch); i++)
        free(((stretch *)notes->stretches.data)[i].file);
    pqz_buf_free(&notes->stretches);
    pqz_notes_forget_warnings(notes);
}

/* Where a new warning goes among those kept, or NULL if they are all earlier. */
static pqz_warning *make_room(pqz_notes *notes, uint32_t position, pqz_warning_kind kind) {
    pqz_warning *kept = notes->warnings[kind];
    size_t at = kept_of(notes, kind);
    notes->counts[kind]++;
    if (at == PQZ_WARNINGS_OF_A_KIND) {
        if (position >= kept[--at].position) return NULL;
        free(kept[at].message);
    }
    for (; at && kept[at - 1].position > position; at--)
        kept[at] = kept[at - 1];
    return &kept[at];
}

void pqz_warn(pqz_notes *notes, uint32_t position, pqz_warning_kind kind, const char *message,
              ...) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    pqz_warning *warning = make_room(notes, position, kind);
    if (warning) {
        char text[2048];
        const char *file = pqz_notes_file(notes, position);
        bool included = strcmp(file, pqz_notes_file(notes, 0)) != 0;
        int used = included ? snprintf(text, sizeof text, "In %.500s: ", file) : 0;
        va_list arguments;
        va_start(arguments, message);
        vsnprintf(text + used, sizeof text - (size_t)used, message, arguments);
        va_end(arguments);
        *warning = (pqz_warning){position, kind, copy_of(text)};
    }
    pthread_mutex_unlock(&lock);
}

static int by_position(const void *left, const void *right) {
    const pqz_warning *a = left, *b = right;
    if (a->position != b->position) return a->position < b->position ? -1 : 1;
    return strcmp(a->message, b->message);
}

void pqz_warnings_json(const pqz_notes *notes, pqz_json *json) {
    pqz_warning all[PQZ_WARNING_KINDS * PQZ_WARNINGS_OF_A_KIND];
    size_t count = 0;
    uint64_t total = 0;
    for (pqz_warning_kind kind = 0; kind < PQZ_WARNING_KINDS; kind++) {
        memcpy(all + count, notes->warnings[kind], kept_of(notes, kind) * sizeof *all);
        count += kept_of(notes, kind);
        total += notes->counts[kind];
    }
    qsort(all, count, sizeof *all, by_position);
    pqz_json_array(json, "warnings");
    for (size_t i = 0; i < count; i++) {
        pqz_json_object(json, NULL);
        pqz_json_uint_or_null(json, "line", pqz_notes_line(notes, all[i].position),
                              all[i].position != 0);
        pqz_json_string(json, "kind", kind_words[all[i].kind]);
        pqz_json_string(json, "message", all[i].message);
        pqz_json_close(json);
    }
    pqz_json_close(json);
    pqz_json_uint(json, "warning_count", total);
}

/* Copies about `max_len` bytes of the text, escaping control characters. */
static pqz_shown shorten(const uint8_t *text, size_t len, size_t max_len) {
    pqz_shown shown;
    uint8_t *start = (uint8_t *)shown.text, *at = start;
    size_t i = 0;
    for (; i < len && (size_t)(at - start) < max_len; i++) {
        bool c1_control = text[i] == 0xc2 && i + 1 < len && text[i + 1] < 0xa0;
        if (text[i] < ' ' || text[i] == 0x7f || c1_control)
            at = pqz_escape_byte(at, text[i]);
        else
            *at++ = text[i];
    }
    if (i < len) at = mempcpy(at, "…", strlen("…"));
    *at = 0;
    return shown;
}

pqz_shown pqz_show(const char *text, size_t len) {
    return shorten((const uint8_t *)text, len, 80);
}

pqz_shown pqz_show_name(const uint8_t *name) {
    pqz_buf text = {0};
    pqz_name_text(&text, name);
    pqz_shown shown = shorten(text.data, text.len, 300);
    pqz_buf_free(&text);
    return shown;
}
