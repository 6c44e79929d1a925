#include "cli/sizing/sizing.h"
#include "response/questions.h"

static pqz_status answer(const pqz_args *args, const pqz_sizing *sizing) {
    const pqz_image *image = sizing->chain->image;
    const char *path;
    PQZ_TRY(pqz_arg_required(args, "--queries", &path));
    pqz_buf questions = {0};
    pqz_status status = pqz_questions_read(path, image->origin, &questions);
    if (status == PQZ_OK) {
        pqz_json json = pqz_json_begin(stdout);
        pqz_json_uint(&json, "apex_bytes", image->origin_len);
        pqz_questions_json(&json, sizing, pqz_buf_bytes(&questions), pqz_arg_set(args, "--packed"));
        pqz_json_end(&json);
    }
    pqz_buf_free(&questions);
    return status;
}

PQZ_COMMAND(queries) {
    return pqz_with_sizing(args, answer);
}
