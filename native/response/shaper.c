#include "response/shaper.h"

#include <assert.h>
#include <stdlib.h>

struct pqz_shaper {
    const pqz_sizing *sizings;
    size_t count;
    pqz_responder *responders[PQZ_SIZINGS_MAX];
    uint8_t qname[PQZ_NAME_MAX];
    pqz_encoder encoder;
};

pqz_shaper *pqz_shaper_new(const pqz_sizing *sizings, size_t count) {
    assert(count >= 1 && count <= PQZ_SIZINGS_MAX);
    pqz_shaper *shaper = pqz_alloc(1, sizeof *shaper);
    shaper->sizings = sizings;
    shaper->count = count;
    for (size_t i = 0; i < count; i++) {
        assert(sizings[i].chain->image == sizings[0].chain->image);
        shaper->responders[i] = pqz_responder_new(sizings[i].chain, PQZ_AS_NSD);
    }
    return shaper;
}

void pqz_shaper_free(pqz_shaper *shaper) {
    for (size_t i = 0; shaper && i < shaper->count; i++)
        pqz_responder_free(shaper->responders[i]);
    free(shaper);
}

static void copy_lower(uint8_t out[PQZ_NAME_MAX], const uint8_t *name) {
    pqz_name_copy(out, name);
    pqz_name_lower(out);
}

void pqz_shaper_ask_at(pqz_shaper *shaper, pqz_question question, pqz_match match, pqz_shape *out) {
    copy_lower(shaper->qname, question.name);
    for (size_t i = 0; i < shaper->count; i++) {
        const pqz_response *response =
            pqz_respond_matched(shaper->responders[i], question, shaper->qname, match);
        out[i] = pqz_shape_of(&shaper->sizings[i], &shaper->encoder, response);
    }
}

void pqz_shaper_ask(pqz_shaper *shaper, pqz_question question, pqz_shape *out) {
    copy_lower(shaper->qname, question.name);
    pqz_match match = pqz_match_name(shaper->sizings->chain->image, shaper->qname);
    pqz_shaper_ask_at(shaper, question, match, out);
}
