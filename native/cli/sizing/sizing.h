/* What the commands that size responses share. */
#pragma once

#include "cli/cli.h"
#include "response/shape.h"

/* Reads the flags, opens the image and the chain, and calls `command` with them. */
static inline pqz_status
pqz_with_sizing(const pqz_args *args, pqz_status (*command)(const pqz_args *, const pqz_sizing *)) {
    pqz_image image = {0};
    pqz_chain chain = {0};
    pqz_sizing sizing = {.chain = &chain};
    const char *lengths = pqz_arg(args, "--signature-bytes");
    if (lengths) PQZ_TRY(pqz_sizing_parse(lengths, &sizing));
    PQZ_TRY(pqz_arg_csk(args, &sizing.csk));
    pqz_status status = pqz_arg_image(args, &image);
    if (status == PQZ_OK) status = pqz_arg_chain(args, &image, &chain);
    if (status == PQZ_OK) status = command(args, &sizing);
    pqz_chain_close(&chain);
    pqz_image_close(&image);
    return status;
}
