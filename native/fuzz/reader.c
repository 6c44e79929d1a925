/* Reads any bytes as a zone file. Whatever compiles must print as text that compiles to the same
 * nodes. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "reader/compile.h"
#include "zone/text.h"

enum { INPUT_MAX_BYTES = 1 << 20, PRINTED_MAX_BYTES = 1 << 30, RANGE_DIGITS_MAX = 3 };

/* $GENERATE may take seconds within its limits, and that is not a bug. */
static bool may_expand_far(const uint8_t *data, size_t len) {
    const char *text = (const char *)data;
    size_t digits = 0;
    bool in_range = false;
    for (size_t i = 0; i < len && digits <= RANGE_DIGITS_MAX; i++) {
        bool digit = text[i] >= '0' && text[i] <= '9';
        digits = in_range && digit ? digits + 1 : 0;
        in_range = text[i] == '-' || (in_range && digit);
    }
    return digits > RANGE_DIGITS_MAX;
}

static bool compile(pqz_bytes text, uint64_t max_bytes, pqz_image *out) {
    int fd = memfd_create("zone", 0);
    if (fd < 0 || write(fd, text.data, text.len) != (ssize_t)text.len) abort();
    char zone_path[32], image_path[32];
    snprintf(zone_path, sizeof zone_path, "/proc/self/fd/%d", fd);
    snprintf(image_path, sizeof image_path, "fuzz-%d.image", (int)getpid());
    pqz_compile_options options = {.keep_dnssec = true, .max_input_bytes = max_bytes};
    pqz_clear_error();
    pqz_status status = pqz_compile(zone_path, &options, image_path);
    close(fd);
    if (status != PQZ_OK && (status > PQZ_EORIGIN || pqz_last_error()->status != status)) abort();
    if (status == PQZ_OK && pqz_image_open(image_path, false, out) != PQZ_OK) abort();
    unlink(image_path);
    return status == PQZ_OK;
}

static void print(const pqz_image *image, pqz_buf *text) {
    for (uint32_t index = 0; index < image->node_count; index++) {
        pqz_node node = pqz_image_node(image, index);
        if (index && pqz_name_compare(pqz_image_node(image, index - 1).name, node.name) >= 0)
            abort();
        for (pqz_rrset rrset; pqz_node_next(&node, &rrset);)
            pqz_rrset_text(text, node.name, &rrset);
    }
}

static pqz_bytes nodes_of(const pqz_image *image) {
    return (pqz_bytes){image->contents.data, image->offsets[image->node_count]};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t len) {
    pqz_image image, again;
    if (may_expand_far(data, len) || !compile((pqz_bytes){data, len}, INPUT_MAX_BYTES, &image))
        return 0;
    pqz_buf text = {0};
    print(&image, &text);
    if (text.len != image.text_bytes || !compile(pqz_buf_bytes(&text), PRINTED_MAX_BYTES, &again) ||
        !pqz_bytes_equal(nodes_of(&image), nodes_of(&again))) {
        fprintf(stderr, "%s%s\n", pqz_buf_string(&text), pqz_last_error()->cause);
        abort();
    }
    pqz_buf_free(&text);
    pqz_image_close(&image);
    pqz_image_close(&again);
    return 0;
}
