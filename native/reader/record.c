/* Reads one record's owner, TTL, class and type, and decides whether it is kept. */
#include "reader/reader.h"
#include "util/vector.h"

#define TTL_MAX 0x7fffffffu /* RFC 2181 §8 */

static const char provider_feature[] = "is a provider's feature and not a DNS record";

/* Lines that exports and transfers hold, but that no name server would serve. */
static const struct pseudo_type {
    const char *word, *why;
} pseudo_types[] = {
    {"TSIG", "belongs to the transfer and not to the zone"},
    {"WINS", "is a Windows setting and not a DNS record"},
    {"WINSR", "is a Windows setting and not a DNS record"},
    {"ALIAS", provider_feature},
    {"ANAME", provider_feature},
    {"APEXALIAS", provider_feature},
    {"R53_ALIAS", provider_feature},
    {"AZURE_ALIAS", provider_feature},
    {"AKAMAICDN", provider_feature},
    {"AKAMAITLC", provider_feature},
    {"LUA", provider_feature},
    {"POOL", provider_feature},
    {"URL", provider_feature},
    {"URL301", provider_feature},
    {"FRAME", provider_feature},
    {"HTTPRED", provider_feature},
};
_Static_assert(PQZ_COUNT(pseudo_types) < PQZ_PSEUDO_TYPES_MAX, "the summary counts each");

/* What stands between the owner and the data. */
typedef struct {
    bool has_ttl, has_class;
    uint32_t ttl;
    uint16_t type;
    const struct pseudo_type *pseudo;
    const pqz_token *data;
} heading;

pqz_status pqz_read_ttl(pqz_reader *reader, const pqz_token *token, uint32_t *ttl) {
    pqz_notes *notes = &reader->notes;
    if (!pqz_period_parse(token->text, token->len, ttl))
        return pqz_refuse(notes, "Write seconds, or units as in 1h30m.",
                          "\"%s\" is not a TTL in the range 0 to %u.", PQZ_SHOW(token), TTL_MAX);
    if (*ttl <= TTL_MAX) return PQZ_OK;
    pqz_warn(notes, notes->position, PQZ_WARN_LARGE_TTL,
             "The TTL %u is above the maximum of %u, and was read as 0 (RFC 2181).", *ttl, TTL_MAX);
    *ttl = 0;
    return PQZ_OK;
}

static const struct pseudo_type *find_pseudo(const pqz_token *token) {
    for (size_t i = 0; i < PQZ_COUNT(pseudo_types); i++)
        if (pqz_token_is(token, pseudo_types[i].word)) return &pseudo_types[i];
    return NULL;
}

static bool is_internet_class(const pqz_token *token) {
    return pqz_token_is(token, "IN") || pqz_token_is(token, "CLASS1");
}

static bool is_other_class(const pqz_token *token) {
    return pqz_token_is(token, "CH") || pqz_token_is(token, "CHAOS") || pqz_token_is(token, "HS") ||
           pqz_token_is(token, "HESIOD") || pqz_token_is(token, "NONE") ||
           (pqz_token_starts(token, "CLASS") && token->len > 5 && pqz_is_digit(token->text[5]));
}

/* Refuses a word that stands where the type should be, with the likeliest remedy. */
static pqz_status refuse_word(const pqz_reader *reader, const pqz_entry *entry,
                              const pqz_token *word) {
    const pqz_notes *notes = &reader->notes;
    uint16_t type;
    if (is_other_class(word))
        return pqz_refuse(notes, "Remove the record, or correct its class.",
                          "The class is %s, and only class IN can be read.", PQZ_SHOW(word));
    if (pqz_type_parse(word->text, word->len, &type))
        return pqz_refuse(notes, "Remove the record.",
                          "%s is a type for DNS messages, and cannot be in a zone.",
                          PQZ_SHOW(word));
    const char *remedy = "Check its spelling, or write a newer type as TYPEn \\# LENGTH HEX.";
    if (word == entry->tokens)
        remedy = "If it is the owner's name, remove the space before it.";
    else if (word == entry->tokens + 1 && !entry->indented &&
             pqz_type_parse(entry->tokens->text, entry->tokens->len, &type))
        remedy = "If the record has no owner of its own, begin the line with a space.";
    return pqz_refuse(notes, remedy, "\"%s\" is not a known record type.", PQZ_SHOW(word));
}

/* Reads a word that is no type as the start of a pseudo-record, or else refuses it. A pseudo-record
 * may have any word as its class, such as ANY for TSIG and AWS for ALIAS. */
static pqz_status read_pseudo(const pqz_reader *reader, const pqz_entry *entry,
                              const pqz_token *word, heading *out) {
    out->pseudo = find_pseudo(word);
    if (!out->pseudo && !out->has_class) {
        const pqz_token *next = word + 1, *end = entry->tokens + entry->count;
        if (next < end && !out->has_ttl && pqz_is_digit(next->text[0])) next++;
        if (next < end) out->pseudo = find_pseudo(next);
    }
    return out->pseudo ? PQZ_OK : refuse_word(reader, entry, word);
}

/* Reads the TTL and class, in either order, and then the type. */
static pqz_status read_heading(pqz_reader *reader, const pqz_entry *entry, heading *out) {
    const pqz_token *word = entry->tokens + !entry->indented, *end = entry->tokens + entry->count;
    for (; word < end; word++) {
        bool numeric = pqz_is_digit(word->text[0]) || word->text[0] == '-';
        if (numeric && !out->has_ttl) {
            PQZ_TRY(pqz_read_ttl(reader, word, &out->ttl));
            out->has_ttl = true;
        } else if (!out->has_class && is_internet_class(word)) {
            out->has_class = true;
        } else if (pqz_type_parse(word->text, word->len, &out->type) &&
                   !pqz_type_is_meta(out->type)) {
            out->data = word + 1;
            return PQZ_OK;
        } else if (!pqz_token_starts(word, "[AGE:") && !pqz_token_starts(word, "[Aging:")) {
            return read_pseudo(reader, entry, word, out);
        }
    }
    return pqz_refuse(&reader->notes, "Write a record as: owner TTL IN TYPE data",
                      "The line that begins \"%s\" has no record type.", PQZ_SHOW(entry->tokens));
}

static pqz_status set_owner(pqz_reader *reader, const pqz_token *token, bool names_zone) {
    pqz_owner *owner = &reader->owner;
    uint8_t name[PQZ_NAME_MAX];
    size_t len;
    if (names_zone) {
        PQZ_TRY(pqz_read_zone_name(&reader->naming, token, name, &reader->naming.dotless));
        pqz_name_lower(name);
        len = pqz_name_len(name);
    } else {
        PQZ_TRY(pqz_read_lower_name(&reader->naming, token, name, &len));
    }
    if (len == owner->len && memcmp(name, owner->name, len) == 0) return PQZ_OK;
    owner->staged = false;
    owner->len = len;
    pqz_copy_short(owner->name, name, len);
    return PQZ_OK;
}

static pqz_status read_owner(pqz_reader *reader, const pqz_entry *entry, bool names_zone) {
    if (!entry->indented && pqz_token_starts(entry->tokens, "\\052."))
        pqz_warn(&reader->notes, reader->notes.position, PQZ_WARN_OWNER,
                 "Escapes are decimal, so \\052 was read as \"4\". If it is Route 53's octal for a "
                 "wildcard, write \"*\".");
    if (!entry->indented) return set_owner(reader, entry->tokens, names_zone);
    if (reader->owner.len) return PQZ_OK;
    pqz_warn(&reader->notes, reader->notes.position, PQZ_WARN_OWNER,
             "The first record begins with a space, so it has no owner. The origin was used.");
    return set_owner(reader, &(pqz_token){.text = "@", .len = 1}, false);
}

/* The first SOA names the zone, unless the user has. Returns whether this SOA is the zone's. */
static bool settle_apex(pqz_reader *reader) {
    pqz_naming *naming = &reader->naming;
    pqz_naming_set_zone(naming, reader->owner.name);
    if (pqz_name_equal(reader->owner.name, naming->apex)) return true;
    if (!reader->stray_soa_position) {
        reader->stray_soa_position = reader->notes.position;
        pqz_name_copy(reader->stray_soa_owner, reader->owner.name);
    }
    return false;
}

/* Chooses the TTL as BIND does. A record without one takes $TTL. Failing that it takes the SOA's
 * minimum, if the SOA states no TTL, or else the last TTL that was stated (RFC 1035 §5.1, RFC 2308
 * §4). */
static uint32_t choose_ttl(pqz_reader *reader, const heading *head) {
    if (head->has_ttl) {
        if (reader->ttl_source == PQZ_TTL_DEFAULT) return head->ttl;
        reader->ttl_source = PQZ_TTL_LAST_STATED;
        return reader->ttl = head->ttl;
    }
    pqz_notes *notes = &reader->notes;
    if (reader->ttl_source == PQZ_TTL_DEFAULT) return reader->ttl;
    if (reader->ttl_source == PQZ_TTL_LAST_STATED) {
        if (!notes->counts[PQZ_WARN_DEFAULT_TTL])
            pqz_warn(notes, notes->position, PQZ_WARN_DEFAULT_TTL,
                     "There is no $TTL, so a record without a TTL takes the last one stated, here "
                     "%u.",
                     reader->ttl);
        return reader->ttl;
    }
    pqz_warn(notes, notes->position, PQZ_WARN_DEFAULT_TTL,
             "There is no $TTL and this record has no TTL, so the SOA's minimum is the default.");
    reader->ttl_source = PQZ_TTL_DEFAULT;
    return reader->ttl = PQZ_TTL_FROM_SOA;
}

static void drop_pseudo(pqz_reader *reader, const heading *head) {
    pqz_summary_drop_pseudo(&reader->summary, head->pseudo->word);
    pqz_warn(&reader->notes, reader->notes.position, PQZ_WARN_PSEUDO_RECORD,
             "%s %s, so this line was dropped.", head->pseudo->word, head->pseudo->why);
}

/* Whether cli53's comment on the line gives it one of Route 53's routing policies. */
static bool has_routing_policy(const pqz_entry *entry) {
    static const char mark[] = "routing=";
    return entry->comment.len &&
           memmem(entry->comment.text, entry->comment.len, mark, strlen(mark));
}

/* Drops the CNAME that has just been read, if the provider that exported it never sends it as it is
 * written. Returns whether it did. */
static bool drop_unserved_cname(pqz_reader *reader, const pqz_entry *entry) {
    pqz_notes *notes = &reader->notes;
    const uint8_t *owner = reader->owner.name;
    if (reader->traits & PQZ_FLATTENS_APEX_CNAME && reader->naming.has_apex &&
        pqz_name_equal(owner, reader->naming.apex)) {
        pqz_warn(notes, notes->position, PQZ_WARN_PSEUDO_RECORD,
                 "A CNAME at the zone's own name is a provider's feature, which is answered with "
                 "addresses, so this line was dropped.");
    } else if (!has_routing_policy(entry)) {
        return false;
    } else if (pqz_name_set_has(&reader->routed_cnames, owner)) {
        pqz_warn(notes, notes->position, PQZ_WARN_PSEUDO_RECORD,
                 "\"%s\" has several CNAMEs, among which Route 53 chooses by weight or another "
                 "policy. A response holds only one, so the first was kept and this one dropped.",
                 pqz_show_name(owner).text);
    } else {
        pqz_name_set_add(&reader->routed_cnames, owner);
        return false;
    }
    pqz_count_type(&reader->summary.dropped, PQZ_TYPE_CNAME, 1);
    return true;
}

/* Leaves a DNSSEC record out of the unsigned image, and stages it for the signed one if that is
 * wanted. */
static pqz_status set_aside(pqz_reader *reader, pqz_staged record, const uint8_t *rdata) {
    pqz_count_type(&reader->summary.dropped, record.type, 1);
    if (!reader->options->signed_image_path) return PQZ_OK;
    pqz_stage *stage = &reader->dnssec_stage;
    bool same_owner = stage->run_count &&
                      pqz_name_equal(stage->runs[stage->run_count - 1].owner, reader->owner.name);
    if (same_owner && pqz_stage_repeats(stage, record, rdata)) return PQZ_OK;
    pqz_bytes new_owner = {reader->owner.name, same_owner ? 0 : reader->owner.len};
    return pqz_stage_add(stage, new_owner, record, rdata);
}

/* Stages the record whose RDATA has just been read. */
static pqz_status keep(pqz_reader *reader, uint32_t ttl) {
    uint16_t type = reader->fields.type;
    pqz_bytes rdata = pqz_buf_bytes(&reader->fields.rdata);
    pqz_staged record = {type, (uint16_t)rdata.len, ttl, reader->notes.position};
    if (pqz_type_is_dnssec(type)) {
        const uint8_t *apex = reader->naming.has_apex ? reader->naming.apex : NULL;
        pqz_signed_facts_note(&reader->summary.dnssec, apex,
                              &(pqz_dnssec_record){reader->owner.name, type, ttl, rdata});
        if (!reader->options->keep_dnssec) return set_aside(reader, record, rdata.data);
    }
    /* Sorting finds all duplicates, but a line repeated without end should not fill the memory. */
    if (reader->owner.staged && pqz_stage_repeats(&reader->stage, record, rdata.data)) {
        reader->summary.counts.duplicates++;
        return PQZ_OK;
    }
    pqz_bytes new_owner = {reader->owner.name, reader->owner.staged ? 0 : reader->owner.len};
    reader->owner.staged = true;
    return pqz_stage_add(&reader->stage, new_owner, record, rdata.data);
}

pqz_status pqz_read_record(pqz_reader *reader, const pqz_entry *entry) {
    heading head = {0};
    PQZ_TRY(read_heading(reader, entry, &head));
    bool soa = !head.pseudo && head.type == PQZ_TYPE_SOA;
    PQZ_TRY(read_owner(reader, entry, soa && !reader->soa_count));
    reader->records++;
    if (head.pseudo) {
        drop_pseudo(reader, &head);
        return PQZ_OK;
    }
    bool zones_soa = soa && settle_apex(reader);

    pqz_fields *fields = &reader->fields;
    fields->type = head.type;
    fields->next = head.data;
    fields->end = entry->tokens + entry->count;
    reader->naming.dotted_is_whole =
        reader->traits & (soa ? PQZ_WHOLE_SOA_NAMES : PQZ_WHOLE_DATA_NAMES);
    PQZ_TRY(pqz_read_rdata(fields));
    reader->naming.dotted_is_whole = false;
    if (zones_soa && !reader->soa_count++) {
        /* The serial is the first of the SOA's five numbers, and the minimum is the last. */
        const uint8_t *end = fields->rdata.data + fields->rdata.len;
        reader->summary.soa.serial = pqz_get32(end - 20);
        reader->summary.soa.minimum = pqz_get32(end - 4) <= TTL_MAX ? pqz_get32(end - 4) : 0;
    }
    uint32_t ttl = choose_ttl(reader, &head);
    if (head.type == PQZ_TYPE_CNAME && drop_unserved_cname(reader, entry)) return PQZ_OK;
    return keep(reader, ttl);
}
