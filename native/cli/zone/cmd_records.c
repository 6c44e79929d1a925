#include "cli/cli.h"
#include "zone/text.h"

enum { WRITE_BYTES = 256 << 10 };

PQZ_COMMAND(records) {
    pqz_image image = {0};
    PQZ_TRY(pqz_arg_image(args, &image));
    pqz_buf text = {0};
    for (uint32_t index = 0; index < image.node_count && !ferror(stdout); index++) {
        pqz_node node = pqz_image_node(&image, index);
        pqz_rrset rrset;
        /* Some readers want the SOA first. */
        if (pqz_node_rrset(node, PQZ_TYPE_SOA, &rrset)) pqz_rrset_text(&text, node.name, &rrset);
        while (pqz_node_next(&node, &rrset))
            if (rrset.type != PQZ_TYPE_SOA) pqz_rrset_text(&text, node.name, &rrset);
        if (text.len < WRITE_BYTES && index + 1 < image.node_count) continue;
        fwrite(text.data, 1, text.len, stdout);
        text.len = 0;
    }
    pqz_buf_free(&text);
    pqz_image_close(&image);
    return PQZ_OK;
}
