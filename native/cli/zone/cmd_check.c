#include "cli/cli.h"

PQZ_COMMAND(check) {
    pqz_image image = {0};
    PQZ_TRY(pqz_arg_image(args, &image));
    fwrite(image.summary.data, 1, image.summary.len, stdout);
    pqz_image_close(&image);
    return PQZ_OK;
}
