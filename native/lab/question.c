#include "lab/question.h"

#include "rdata/text.h"

static pqz_lab_question question_at(const pqz_image *image, uint32_t index, uint16_t type) {
    pqz_node node = pqz_image_node(image, index);
    pqz_lab_question question = {.type = type};
    memcpy(question.name, node.name, node.name_len);
    return question;
}

/* A or AAAA if the node has an address under its own name, and otherwise 0. */
static uint16_t address_type(pqz_node node) {
    pqz_rrset rrset;
    if (pqz_name_is_wildcard(node.name)) return 0;
    if (pqz_node_rrset(node, PQZ_TYPE_A, &rrset)) return PQZ_TYPE_A;
    return pqz_node_rrset(node, PQZ_TYPE_AAAA, &rrset) ? PQZ_TYPE_AAAA : 0;
}

pqz_lab_question pqz_question_choose(const pqz_image *image) {
    enum { ENOUGH_NODES = 100000 };
    uint32_t cut = PQZ_NONE, secure = PQZ_NONE, address = PQZ_NONE, cuts = 0, others = 0;
    for (uint32_t i = 0; i < image->node_count && i < ENOUGH_NODES; i++) {
        pqz_node node = pqz_image_node(image, i);
        if (node.flags & PQZ_NODE_CUT) {
            cuts++;
            cut = PQZ_MIN(cut, i);
            if (node.flags & PQZ_NODE_SECURE) secure = PQZ_MIN(secure, i);
        } else if (node.rrsets && !(node.flags & PQZ_NODE_OCCLUDED)) {
            others++;
            if (address == PQZ_NONE && address_type(node)) address = i;
        }
    }
    if (cuts > others) return question_at(image, secure == PQZ_NONE ? cut : secure, PQZ_TYPE_NS);
    if (address == PQZ_NONE) return question_at(image, 0, PQZ_TYPE_SOA);
    return question_at(image, address, address_type(pqz_image_node(image, address)));
}

static pqz_status parse_name(const pqz_image *image, const char *text, uint8_t out[PQZ_NAME_MAX]) {
    if (strcmp(text, "@") == 0) {
        memcpy(out, image->origin, image->origin_len);
        return PQZ_OK;
    }
    const char *fault = pqz_name_parse(text, strlen(text), (const uint8_t *)"", out);
    if (fault)
        return pqz_fail(PQZ_EINPUT, "Write it as in a zone file.", "The question's name %s.",
                        fault);
    pqz_name_lower(out);
    if (pqz_name_within(out, image->origin)) return PQZ_OK;
    pqz_buf origin = {0};
    pqz_name_text(&origin, image->origin);
    pqz_status status =
        pqz_fail(PQZ_EINPUT, "Give the whole name, ending in the zone's.",
                 "The question's name is not in the zone %s", pqz_buf_string(&origin));
    pqz_buf_free(&origin);
    return status;
}

pqz_status pqz_question_parse(const pqz_image *image, const char *name, const char *type,
                              pqz_lab_question *out) {
    PQZ_TRY(parse_name(image, name, out->name));
    const char *remedy = "Give a type such as A, NS or DNSKEY.";
    if (strcasecmp(type, "ANY") == 0)
        out->type = PQZ_TYPE_ANY;
    else if (!pqz_type_parse(type, strlen(type), &out->type))
        return pqz_fail(PQZ_EINPUT, remedy, "The question's type is not a record type.");
    if ((pqz_type_is_meta(out->type) && out->type != PQZ_TYPE_ANY) || out->type == PQZ_TYPE_RRSIG)
        return pqz_fail(PQZ_EINPUT, remedy, "A response to a question for %s cannot be validated.",
                        type);
    return PQZ_OK;
}
