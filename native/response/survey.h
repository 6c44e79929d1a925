/* The shapes of a whole zone. docs/responses.md says which questions are asked. */
#pragma once

#include "response/histogram.h"

/* Runs on every thread. *out starts empty, and ends sorted and the same for any thread count. */
pqz_status pqz_survey(const pqz_sizing *sizing, pqz_histogram *out);
/* Writes the member "shapes". */
void pqz_survey_json(pqz_json *json, const pqz_sizing *sizing, const pqz_histogram *histogram);
