/* A dialect is chosen only on evidence that a hand-written zone would not give by one slip. */
#include "reader/dialects.h"

static bool is_host_output(const pqz_survey *survey) {
    return survey->is_from_host;
}

static bool is_panel_export(const pqz_survey *survey) {
    return survey->is_export;
}

/* The zone that an SOA at the root was meant for, or NULL if it is really the root's. */
static const uint8_t *zone_meant(const pqz_survey *survey) {
    if (!survey->soa_is_at_root) return NULL;
    if (survey->given_origin) return survey->given_origin[0] ? survey->given_origin : NULL;
    /* With name servers at the root, BIND would load the file as the root zone. */
    if (survey->servers && !survey->is_export) return NULL;
    const uint8_t *ancestor = survey->common_ancestor;
    bool ancestor_has_records = ancestor[0] && pqz_name_set_has(&survey->owners, ancestor);
    if (ancestor_has_records && pqz_name_within(survey->primary, ancestor)) return ancestor;
    if (survey->primary[0] && 2 * survey->owners_within_primary > survey->owner_count)
        return survey->primary;
    return ancestor_has_records ? ancestor : NULL;
}

static bool has_soa_at_root(const pqz_survey *survey) {
    return zone_meant(survey) != NULL;
}

static bool has_dotless_soa(const pqz_survey *survey) {
    return survey->soa_is_dotless;
}

/* The SOA's names are whole like its owner if the file has no relative owner, or if the first of
 * them, taken as absolute, is one of the zone's name servers. */
static bool has_dotless_soa_data(const pqz_survey *survey) {
    return survey->soa_is_dotless && (survey->primary_is_dotted || survey->is_export) &&
           (!survey->relative_owners || survey->primary_is_a_server);
}

static bool has_no_dot_on_any_owner(const pqz_survey *survey) {
    return survey->soa_is_dotless && !survey->relative_owners && !survey->absolute_owners &&
           survey->owner_count >= 2;
}

/* Whether every name server of the zone is dotted, and would have no address if it were relative.
 * BIND refuses such a zone. */
static bool all_servers_dangle(const pqz_survey *survey) {
    uint64_t dangling = 0;
    const pqz_buf *names = &survey->dotted_servers;
    for (size_t at = 0; at < names->len; at += pqz_name_len(names->data + at))
        dangling += !pqz_name_set_has(&survey->owners, names->data + at);
    return survey->is_complete && dangling && dangling == survey->servers;
}

/* One forgotten dot would make a lone server dangle, so two more signs are needed. */
static bool has_dotless_targets(const pqz_survey *survey) {
    bool exported = survey->is_export;
    int signs = (survey->servers >= 2) + survey->primary_is_a_server + exported;
    return all_servers_dangle(survey) && signs >= 2 && (exported || !survey->absolute_targets);
}

static const struct {
    bool (*fits)(const pqz_survey *survey);
    unsigned traits;
} dialects[] = {
    /* The saved output of `host -t axfr` or `host -l -a`. */
    {is_host_output, PQZ_HAS_HOST_LINES},
    /* A control panel such as Cloudflare's, which answers an apex CNAME with addresses. */
    {is_panel_export, PQZ_FLATTENS_APEX_CNAME},
    /* Cloudflare's older exports. */
    {has_soa_at_root, PQZ_AT_IS_THE_ZONE | PQZ_FLATTENS_APEX_CNAME},
    /* Cloudflare's later exports, or a forgotten dot. */
    {has_dotless_soa, PQZ_WHOLE_OWN_NAMES},
    {has_dotless_soa_data, PQZ_WHOLE_SOA_NAMES},
    /* Older versions of `pdnsutil list-zone`. */
    {has_no_dot_on_any_owner, PQZ_WHOLE_SOA_NAMES | PQZ_WHOLE_DATA_NAMES},
    /* GoDaddy's older exports. */
    {has_dotless_targets, PQZ_WHOLE_SOA_NAMES | PQZ_WHOLE_DATA_NAMES},
};

unsigned pqz_choose_dialects(const pqz_survey *survey, pqz_naming *naming) {
    unsigned traits = 0;
    for (size_t i = 0; i < PQZ_COUNT(dialects); i++)
        if (dialects[i].fits(survey)) traits |= dialects[i].traits;

    naming->owners = &survey->owners;
    naming->dotless = traits & PQZ_WHOLE_OWN_NAMES;
    if (naming->dotless) pqz_naming_set_zone(naming, survey->zone);
    if (traits & PQZ_AT_IS_THE_ZONE) {
        pqz_naming_set_zone(naming, zone_meant(survey));
        naming->at_is_apex = true;
        pqz_warn(naming->notes, survey->soa_position, PQZ_WARN_ORIGIN,
                 "After \"$ORIGIN .\", this SOA at \"@\" would be the root's, but the records are "
                 "those of \"%s\", so that was taken as the zone. To study it as the root, give "
                 "the origin \".\".",
                 pqz_show_name(naming->apex).text);
    }
    return traits;
}
