#include "response/shaper.h"

#include <assert.h>
#include <stdlib.h>

struct pqz_shaper {
    const pqz_sizing *sizings;
    size_t count;
    pqz_responder *responders[PQZ_SIZINGS_MAX];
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

void pqz_shaper_ask(pqz_shaper *shaper, pqz_question question, pqz_shape *out) {
    for (size_t i = 0; i < shaper->count; i++) {
        const pqz_response *response =
            i ? pqz_respond_too(shaper->responders[i], shaper->responders[0])
              : pqz_respond(shaper->responders[0], question);
        out[i] = pqz_shape_of(&shaper->sizings[i], &shaper->encoder, response);
    }
}
