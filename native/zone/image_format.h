/* What the image's writer and its reader share. An image holds the nodes, their offsets, the
 * summary and this footer; offsets and footer are 8-byte aligned. */
#pragma once

#include <stdint.h>

/* Raise the number whenever the layout changes, or the same file would be read differently. */
#define PQZ_IMAGE_KIND "PQZIMG02"

typedef struct pqz_image_footer {
    uint64_t node_count, offsets_at, summary_len;
    uint64_t text_bytes, wire_bytes, keeps_dnssec;
} pqz_image_footer;
