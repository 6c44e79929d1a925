/* What name compression saves in a zone transfer. */
#pragma once

#include "zone/image.h"

/* Bytes saved in the image's records. */
typedef struct pqz_compression {
    uint64_t most_bytes;  /* if a name may point to any other in its message, as in NSD and BIND */
    uint64_t least_bytes; /* if only to the question or into its own RRset, much as in Knot */
} pqz_compression;

/* A large zone's figures are scaled up from a sample. */
pqz_compression pqz_transfer_compression(const pqz_image *image);
