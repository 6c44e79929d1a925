#include "zone/compile.h"

#include <stdlib.h>

#include "util/run.h"
#include "zone/build.h"

#define DEFAULT_MAX_INPUT_BYTES (UINT64_C(8) << 30)

pqz_status pqz_compile(const char *zone_path, const pqz_compile_options *options,
                       const char *image_path) {
    pqz_reader *reader = pqz_alloc(1, sizeof *reader);
    reader->options = options;
    reader->stage = pqz_stage_new(image_path);
    reader->quota.max_bytes =
        options->max_input_bytes ? options->max_input_bytes : DEFAULT_MAX_INPUT_BYTES;
    reader->summary.started_seconds = pqz_now_seconds();

    pqz_status status = pqz_read_zone(reader, zone_path);
    if (status == PQZ_OK) status = pqz_build_image(reader, image_path);

    pqz_stage_free(&reader->stage);
    pqz_notes_free(&reader->notes);
    pqz_buf_free(&reader->fields.rdata);
    pqz_buf_free(&reader->fields.scratch);
    free(reader);
    return status;
}
