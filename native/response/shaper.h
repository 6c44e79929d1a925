/* The shape of one query's response under several denials at once.
 *
 * A shaper holds caches and scratch space, so each thread needs its own. */
#pragma once

#include "response/shape.h"

/* The most sizings that one shaper takes. */
enum { PQZ_SIZINGS_MAX = 8 };

typedef struct pqz_shaper pqz_shaper;

/* Borrows the sizings, whose chains must all belong to one image. */
__attribute__((returns_nonnull)) pqz_shaper *pqz_shaper_new(const pqz_sizing *sizings,
                                                            size_t count);
void pqz_shaper_free(pqz_shaper *shaper);

/* Writes the response's shape under sizings[i] to out[i]. Any name and type may be asked for, with
 * or without DO. Every shape includes an OPT record of PQZ_OPT_BYTES, and no cookie. */
void pqz_shaper_ask(pqz_shaper *shaper, pqz_question question, pqz_shape *out);
/* The same without a search, for a caller that knows what pqz_match_name would return. */
void pqz_shaper_ask_at(pqz_shaper *shaper, pqz_question question, pqz_match match, pqz_shape *out);
