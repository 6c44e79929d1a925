#include "reader/survey.h"

#include <stdlib.h>

#include "rdata/types.h"

/* The text is held in memory until the survey ends. Providers' exports are far smaller. */
enum { SURVEYED_BYTES_MAX = 8 << 20 };

static const uint8_t root[] = {0};

typedef struct {
    pqz_survey *survey;
    pqz_lexer *lexer;
    pqz_entry entry;
    pqz_naming naming;
    uint8_t owner[PQZ_NAME_MAX];
    bool done;
} surveyor;

/* A record of the current entry: its type, and the first token of its data. */
typedef pqz_status visit_fn(surveyor *s, uint16_t type, const pqz_token *data);

bool pqz_is_host_line(const pqz_entry *entry) {
    /* Each line's first word, and a later word that it has, if the first is a likely owner. */
    static const struct {
        const char *first;
        size_t index;
        const char *other;
    } lines[] = {
        {"Using", 1, "domain"}, {"Received", 2, "bytes"},    {"Host", 2, "not"},
        {"Name:", 0, "Name:"},  {"Address:", 0, "Address:"}, {"Aliases:", 0, "Aliases:"},
    };
    const pqz_token *words = entry->tokens;
    if (entry->count == 2 && pqz_token_is(words, "Trying") && words[1].quoted) return true;
    for (size_t i = 0; i < PQZ_COUNT(lines); i++)
        if (entry->count > lines[i].index && pqz_token_is(words, lines[i].first) &&
            pqz_token_is(&words[lines[i].index], lines[i].other))
            return true;
    return false;
}

static bool has_export_mark(const char *head) {
    static const char *const marks[] = {"; Exported:", "; Exported (", ";; SOA Record",
                                        ";; CNAME Records", "cf_tags="};
    for (size_t i = 0; i < PQZ_COUNT(marks); i++)
        if (strcasestr(head, marks[i])) return true;
    return false;
}

/* Notes what the first entry and the comments around it show of the program that wrote the file. */
static void read_head(const surveyor *s) {
    const char *head = s->lexer->head;
    s->survey->is_export = has_export_mark(head);
    s->survey->is_from_host = pqz_is_host_line(&s->entry) || strstr(head, ";; ANSWER SECTION:");
}

/* Reads the token as an absolute name in lower case, whether or not it has its final dot. */
static bool read_as_whole(const pqz_token *token, uint8_t out[PQZ_NAME_MAX]) {
    if (pqz_name_parse_unicode(token->text, token->len, out)) return false;
    pqz_name_lower(out);
    return true;
}

/* The token after the record's type, or NULL if the entry has no type or no data. */
static const pqz_token *find_data(const pqz_entry *entry, uint16_t *type) {
    const pqz_token *word = entry->tokens + !entry->indented, *end = entry->tokens + entry->count;
    while (word < end && (pqz_is_digit(word->text[0]) || pqz_token_is(word, "IN")))
        word++;
    return word + 1 < end && pqz_type_parse(word->text, word->len, type) ? word + 1 : NULL;
}

static pqz_status follow_directive(surveyor *s) {
    const pqz_token *word = s->entry.tokens;
    /* These add records that the survey would miss, and no export has them. */
    s->done = pqz_token_is(word, "$INCLUDE") || pqz_token_is(word, "$GENERATE");
    if (!pqz_token_is(word, "$ORIGIN") || s->entry.count < 2) return PQZ_OK;
    return pqz_read_origin(&s->naming, word + 1, true);
}

/* Visits the file's records from the first, until the visitor is done. */
static pqz_status visit_records(surveyor *s, visit_fn *visit) {
    s->done = s->survey->is_complete = false;
    for (bool first = true; !s->done && s->lexer->at < SURVEYED_BYTES_MAX; first = false) {
        PQZ_TRY(pqz_lexer_next(s->lexer, &s->entry));
        if (!s->entry.count) {
            s->survey->is_complete = true;
            break;
        }
        if (first) read_head(s);
        uint16_t type;
        const pqz_token *data;
        if (pqz_entry_is_directive(&s->entry))
            PQZ_TRY(follow_directive(s));
        else if ((data = find_data(&s->entry, &type)))
            PQZ_TRY(visit(s, type, data));
    }
    return PQZ_OK;
}

static pqz_status find_soa(surveyor *s, uint16_t type, const pqz_token *data) {
    if (type != PQZ_TYPE_SOA) return PQZ_OK;
    s->done = true;
    pqz_survey *survey = s->survey;
    const pqz_token *owner = s->entry.tokens;
    if (s->entry.indented || !read_as_whole(data, survey->primary)) return PQZ_OK;
    PQZ_TRY(pqz_read_zone_name(&s->naming, owner, survey->zone, &survey->soa_is_dotless));
    pqz_name_lower(survey->zone);
    survey->primary_is_dotted = pqz_token_is_dotted(data);
    survey->soa_is_at_root = pqz_token_is(owner, "@") && !survey->zone[0];
    survey->soa_position = s->lexer->notes->position;
    return PQZ_OK;
}

static void count_owner(surveyor *s) {
    pqz_survey *survey = s->survey;
    const pqz_token *token = s->entry.tokens;
    uint8_t whole[PQZ_NAME_MAX];
    if (pqz_name_is_absolute(token->text, token->len))
        survey->absolute_owners++;
    else if (!read_as_whole(token, whole) || !pqz_name_within(whole, survey->zone))
        survey->relative_owners++;
    survey->owners_within_primary += pqz_name_within(s->owner, survey->primary);
    pqz_name_set_add(&survey->owners, s->owner);

    const uint8_t *ancestor = s->owner;
    while (survey->owner_count && !pqz_name_within(survey->common_ancestor, ancestor))
        ancestor = pqz_name_parent(ancestor);
    pqz_name_copy(survey->common_ancestor, ancestor);
    survey->owner_count++;
}

static pqz_status count_server(surveyor *s, const pqz_token *target) {
    pqz_survey *survey = s->survey;
    uint8_t name[PQZ_NAME_MAX];
    survey->servers++;
    survey->primary_is_a_server |=
        read_as_whole(target, name) && pqz_name_equal(name, survey->primary);
    if (!pqz_token_is_dotted(target)) return PQZ_OK;
    size_t len;
    PQZ_TRY(pqz_read_lower_name(&s->naming, target, name, &len));
    pqz_buf_add(&survey->dotted_servers, name, len);
    return PQZ_OK;
}

/* Whether the last field of this type is the name that the record points at. */
static bool has_target(uint16_t type) {
    return type == PQZ_TYPE_NS || type == PQZ_TYPE_CNAME || type == PQZ_TYPE_MX ||
           type == PQZ_TYPE_SRV || type == PQZ_TYPE_PTR || type == PQZ_TYPE_DNAME;
}

/* Whether the rest of the file could still change the choice of dialects. */
static bool is_in_doubt(const pqz_survey *survey) {
    if (survey->soa_is_dotless) return true;
    if (survey->soa_is_at_root) return !survey->servers || survey->is_export;
    bool has_plain_server = survey->servers && !survey->dotted_servers.len;
    return !has_plain_server && (survey->is_export || !survey->absolute_targets);
}

static pqz_status count_record(surveyor *s, uint16_t type, const pqz_token *data) {
    (void)data;
    pqz_survey *survey = s->survey;
    if (type == PQZ_TYPE_SOA) {
        pqz_name_copy(s->owner, survey->zone);
        return PQZ_OK;
    }
    if (!s->entry.indented) {
        PQZ_TRY(pqz_read_lower_name(&s->naming, s->entry.tokens, s->owner, &(size_t){0}));
        count_owner(s);
    }
    if (!has_target(type)) return PQZ_OK;
    const pqz_token *target = &s->entry.tokens[s->entry.count - 1];
    survey->absolute_targets += target->len > 1 && pqz_name_is_absolute(target->text, target->len);
    if (type == PQZ_TYPE_NS && pqz_name_equal(s->owner, survey->zone))
        PQZ_TRY(count_server(s, target));
    s->done = !is_in_doubt(survey);
    return PQZ_OK;
}

static pqz_status survey_records(surveyor *s, const pqz_naming *naming) {
    const pqz_survey *survey = s->survey;
    PQZ_TRY(visit_records(s, find_soa));
    if (!survey->soa_position) return PQZ_OK;
    pqz_lexer_rewind(s->lexer);
    s->naming = *naming;
    pqz_naming_set_zone(&s->naming, survey->zone);
    s->naming.dotless = survey->soa_is_dotless;
    return visit_records(s, count_record);
}

pqz_status pqz_survey_file(pqz_lexer *lexer, const pqz_naming *naming, pqz_survey *out) {
    *out = (pqz_survey){.given_origin = naming->has_apex ? naming->apex : NULL};
    surveyor s = {.survey = out, .lexer = lexer, .naming = *naming};
    pqz_name_copy(s.owner, root);
    lexer->keeps_text = true;
    pqz_status status = survey_records(&s, naming);
    free(s.entry.tokens);
    pqz_lexer_rewind(lexer);
    lexer->keeps_text = false;
    /* The reader will meet each warning and each mistake again. It would not meet a failure to
     * read the file, which is the one kind that has no line. */
    pqz_notes_forget_warnings(lexer->notes);
    if (status != PQZ_OK && !pqz_last_error()->line) return status;
    pqz_clear_error();
    return PQZ_OK;
}

void pqz_survey_free(pqz_survey *survey) {
    pqz_name_set_free(&survey->owners);
    pqz_buf_free(&survey->dotted_servers);
}
