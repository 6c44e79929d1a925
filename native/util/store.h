/* Cache files, which are written once with a checksum and then mapped into memory. They never leave
 * the host, so their contents may be in its byte order. */
#pragma once

#include "util/buf.h"
#include "util/status.h"

/* A kind is 8 characters that end in the format's version, such as "PQZIMG01". */
typedef struct pqz_store_writer pqz_store_writer;
pqz_status pqz_store_create(const char *path, const char *kind, pqz_store_writer **out);
/* Appends through a buffer. A failure is remembered, and reported by pqz_store_finish. */
void pqz_store_write(pqz_store_writer *writer, const void *data, size_t len);
uint64_t pqz_store_offset(const pqz_store_writer *writer);
/* Pads with zeros to a multiple of 8. */
void pqz_store_align(pqz_store_writer *writer);
/* Frees the writer. The file appears under its name only if `status` and every write were OK. */
pqz_status pqz_store_finish(pqz_store_writer *writer, pqz_status status);

/* Maps what was written, 8-byte aligned, or fails with PQZ_EIMAGE. Kind and length are always
 * checked; the checksum too, unless the caller knows that it has just been `checked`. */
pqz_status pqz_store_open(const char *path, const char *kind, bool checked, pqz_bytes *out);
void pqz_store_close(pqz_bytes contents);
/* Identifies the contents, so that one file can name the one that it was made from. */
uint64_t pqz_store_checksum(pqz_bytes contents);
/* Takes the mapped pages out of resident memory; they come back when read. */
void pqz_store_evict(pqz_bytes contents);
