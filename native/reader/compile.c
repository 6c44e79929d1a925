#include "reader/compile.h"

#include <stdlib.h>

#include "reader/build.h"
#include "util/run.h"

#define DEFAULT_MAX_INPUT_BYTES (UINT64_C(8) << 30)

/* Builds the image again, this time with the DNSSEC records that were set aside. Its summary counts
 * them too, and leaves the warnings about the file's text to the first image. */
static pqz_status build_signed_image(pqz_reader *reader, pqz_compile_options *options) {
    if (!options->signed_image_path ||
        !pqz_signed_facts_any(&reader->summary.dnssec, reader->naming.apex))
        return PQZ_OK;
    PQZ_TRY(pqz_stage_merge(&reader->stage, &reader->dnssec_stage));
    options->keep_dnssec = true;
    memset(&reader->summary.counts, 0, sizeof reader->summary.counts);
    memset(&reader->summary.dropped, 0, sizeof reader->summary.dropped);
    pqz_notes_forget_warnings(&reader->notes);
    pqz_status status = pqz_build_image(reader, options->signed_image_path);
    if (status != PQZ_EINPUT) return status;
    pqz_clear_error();
    return PQZ_OK;
}

pqz_status pqz_compile(const char *zone_path, const pqz_compile_options *options,
                       const char *image_path) {
    pqz_reader *reader = pqz_alloc(1, sizeof *reader);
    pqz_compile_options current = *options;
    reader->options = &current;
    reader->stage = reader->dnssec_stage = pqz_stage_new(image_path);
    reader->quota.max_bytes =
        options->max_input_bytes ? options->max_input_bytes : DEFAULT_MAX_INPUT_BYTES;
    reader->summary.started_seconds = pqz_now_seconds();

    pqz_status status = pqz_read_zone(reader, zone_path);
    if (status == PQZ_OK) status = pqz_build_image(reader, image_path);
    if (status == PQZ_OK && !options->keep_dnssec) status = build_signed_image(reader, &current);

    pqz_stage_free(&reader->stage);
    pqz_stage_free(&reader->dnssec_stage);
    pqz_survey_free(&reader->survey);
    pqz_name_set_free(&reader->routed_cnames);
    pqz_notes_free(&reader->notes);
    pqz_buf_free(&reader->fields.rdata);
    pqz_buf_free(&reader->fields.scratch);
    free(reader);
    return status;
}
