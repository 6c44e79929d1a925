#include "response/survey.h"

#include <stdlib.h>

#include "util/pool.h"

enum {
    NODES_A_STEP = 4096,
    /* The hashing spent on finding NXDOMAIN examples under NSEC3: about a tenth of a second. */
    SEARCH_HASHES = 100000,
    FIRST_PRIVATE_TYPE = 65280,
};

typedef struct surveyor {
    PQZ_OWN_CACHE_LINE const pqz_sizing *sizing;
    pqz_prober prober;
    pqz_encoder *encoder;
    pqz_histogram histogram;
} surveyor;

static surveyor surveyor_new(const pqz_sizing *sizing) {
    return (surveyor){.sizing = sizing,
                      .prober = {.chain = sizing->chain,
                                 .responder = pqz_responder_new(sizing->chain, PQZ_AS_NSD)},
                      .encoder = pqz_alloc(1, sizeof(pqz_encoder))};
}

static void surveyor_free(surveyor *s) {
    pqz_responder_free(s->prober.responder);
    free(s->encoder);
    pqz_histogram_free(&s->histogram);
}

/* NULL if the probe has no name. */
static pqz_bin *count_probe(surveyor *s, pqz_probe probe) {
    const pqz_response *response = pqz_probe_ask(&s->prober, probe);
    if (!response) return NULL;
    pqz_shape shape = pqz_shape_of(s->sizing, s->encoder, response);
    pqz_bin *bin = pqz_histogram_add(&s->histogram, &shape, probe, 1, pqz_query_bytes(response));
    if (probe.kind != PQZ_PROBE_AS_IF) pqz_bin_add_example(bin, probe);
    return bin;
}

/* The bin whose shape a real NXDOMAIN has, if any. */
static pqz_bin *bin_shown_by(surveyor *s, const pqz_histogram *histogram, pqz_probe probe) {
    const pqz_response *response = pqz_probe_ask(&s->prober, probe);
    if (!response || response->class != PQZ_CLASS_NXDOMAIN) return NULL;
    pqz_shape shape = pqz_shape_of(s->sizing, s->encoder, response);
    return pqz_histogram_find(histogram, &shape);
}

static void count_nxdomain(surveyor *s, uint32_t node) {
    pqz_bin *bin = count_probe(s, (pqz_probe){node, PQZ_TYPE_A, PQZ_PROBE_AS_IF});
    if (!bin || s->sizing->chain->hashed || bin->example_count == PQZ_EXAMPLES_MAX) return;
    pqz_probe real = {node, PQZ_TYPE_A, PQZ_PROBE_GAP};
    if (bin_shown_by(s, &s->histogram, real) == bin) pqz_bin_add_example(bin, real);
}

static void count_own(surveyor *s, uint32_t node, uint16_t type) {
    count_probe(s, (pqz_probe){node, type, PQZ_PROBE_OWN});
}

/* Wildcards and DNAMEs are asked for as resolvers meet them: through a name that they stand for. */
static void count_rrset(surveyor *s, uint32_t node, bool wildcard, uint16_t type) {
    const pqz_bin *bin = NULL;
    if (type == PQZ_TYPE_DNAME)
        bin = count_probe(s, (pqz_probe){node, PQZ_TYPE_CNAME, PQZ_PROBE_DNAME});
    else if (wildcard)
        bin = count_probe(s, (pqz_probe){node, type, PQZ_PROBE_WILDCARD});
    if (!bin) count_own(s, node, type);
}

static uint16_t missing_type(pqz_node node) {
    static const uint16_t usual[] = {PQZ_TYPE_A, PQZ_TYPE_AAAA, PQZ_TYPE_TXT, PQZ_TYPE_SRV};
    pqz_rrset rrset;
    for (size_t i = 0; i < PQZ_COUNT(usual); i++)
        if (!pqz_node_rrset(node, usual[i], &rrset)) return usual[i];
    uint16_t type = FIRST_PRIVATE_TYPE;
    while (type < UINT16_MAX && pqz_node_rrset(node, type, &rrset))
        type++;
    return type;
}

static void count_authoritative(surveyor *s, uint32_t index, pqz_node node) {
    bool hashed = s->sizing->chain->hashed != NULL;
    bool wildcard = index && pqz_name_is_wildcard(node.name);
    count_rrset(s, index, wildcard, missing_type(node));
    if (!hashed && node.rrsets) count_own(s, index, PQZ_TYPE_NSEC);
    for (pqz_rrset rrset; pqz_node_next(&node, &rrset);)
        count_rrset(s, index, wildcard, rrset.type);
    if (index) return;
    count_own(s, index, PQZ_TYPE_DNSKEY);
    if (hashed) count_own(s, index, PQZ_TYPE_NSEC3PARAM);
}

static pqz_status survey_nodes(void *user, unsigned thread, size_t begin, size_t end) {
    surveyor *s = (surveyor *)user + thread;
    const pqz_chain *chain = s->sizing->chain;
    for (uint32_t index = (uint32_t)begin; index < end; index++) {
        pqz_node node = pqz_image_node(chain->image, index);
        if (node.flags & PQZ_NODE_OCCLUDED) continue;
        if (node.flags & PQZ_NODE_CUT) {
            count_own(s, index, PQZ_TYPE_NS);
            count_own(s, index, PQZ_TYPE_DS); /* its one RRset, or else its one missing type */
        } else {
            count_authoritative(s, index, node);
        }
        if (chain->link_of_node[index] != PQZ_NONE) count_nxdomain(s, index);
    }
    return PQZ_OK;
}

/* A hash cannot be aimed at a gap, so draw names until every shape has one, or time is up. */
static void search_hashed_examples(surveyor *s, pqz_histogram *histogram) {
    size_t lacking = 0;
    for (size_t i = 0; i < histogram->count; i++)
        lacking += histogram->bins[i].example_count == 0;
    uint32_t tries = SEARCH_HASHES / (s->sizing->chain->params.iterations + 1u);
    for (uint32_t seed = 0; lacking && seed < tries; seed++) {
        pqz_probe probe = {seed, PQZ_TYPE_A, PQZ_PROBE_RANDOM};
        pqz_bin *bin = bin_shown_by(s, histogram, probe);
        if (!bin || bin->example_count == PQZ_EXAMPLES_MAX) continue;
        lacking -= bin->example_count == 0;
        pqz_bin_add_example(bin, probe);
    }
}

pqz_status pqz_survey(const pqz_sizing *sizing, pqz_histogram *out) {
    surveyor *surveyors = pqz_alloc_per_thread(sizeof *surveyors);
    for (unsigned i = 0; i < pqz_threads(); i++)
        surveyors[i] = surveyor_new(sizing);
    pqz_status status = pqz_parallel_for("shapes", sizing->chain->image->node_count, NODES_A_STEP,
                                         survey_nodes, surveyors);
    for (unsigned i = 0; i < pqz_threads(); i++)
        pqz_histogram_merge(out, &surveyors[i].histogram);
    pqz_histogram_sort(out);
    if (sizing->chain->hashed) search_hashed_examples(surveyors, out);
    for (unsigned i = 0; i < pqz_threads(); i++)
        surveyor_free(&surveyors[i]);
    free(surveyors);
    return status;
}

void pqz_survey_json(pqz_json *json, const pqz_sizing *sizing, const pqz_histogram *histogram) {
    surveyor s = surveyor_new(sizing);
    pqz_json_array(json, "shapes");
    for (size_t i = 0; i < histogram->count; i++) {
        const pqz_bin *bin = &histogram->bins[i];
        pqz_json_object(json, NULL);
        pqz_shape_members(json, sizing, s.encoder, pqz_probe_ask(&s.prober, bin->first), bin->count,
                          bin->query_bytes);
        pqz_json_array(json, "examples");
        for (uint32_t j = 0; j < bin->example_count; j++)
            pqz_example_json(json, pqz_probe_ask(&s.prober, bin->examples[j])->question);
        pqz_json_close(json);
        pqz_json_close(json);
    }
    pqz_json_close(json);
    surveyor_free(&s);
}
