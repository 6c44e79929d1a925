#include "zone/image.h"

#include "util/store.h"
#include "zone/image_format.h"

static bool read_footer(pqz_bytes contents, pqz_image_footer *footer) {
    if (contents.len < sizeof *footer) return false;
    uint64_t room = contents.len - sizeof *footer;
    memcpy(footer, contents.data + room, sizeof *footer);
    return footer->node_count >= 1 && footer->node_count < PQZ_NONE &&
           footer->offsets_at % 8 == 0 && footer->offsets_at < room && footer->summary_len < room &&
           footer->offsets_at + 8 * (footer->node_count + 1) + footer->summary_len <= room;
}

pqz_status pqz_image_open(const char *path, bool checked, pqz_image *out) {
    *out = (pqz_image){0};
    pqz_bytes contents;
    PQZ_TRY(pqz_store_open(path, PQZ_IMAGE_KIND, checked, &contents));
    pqz_image_footer footer;
    if (!read_footer(contents, &footer)) {
        pqz_store_close(contents);
        return pqz_fail(PQZ_EIMAGE, "Delete it, so that it is rebuilt.", "%s is damaged.", path);
    }
    const uint64_t *offsets = (const uint64_t *)(contents.data + footer.offsets_at);
    *out = (pqz_image){
        .contents = contents,
        .node_count = (uint32_t)footer.node_count,
        .offsets = offsets,
        .keeps_dnssec = footer.keeps_dnssec,
        .text_bytes = footer.text_bytes,
        .wire_bytes = footer.wire_bytes,
        .summary = {(const uint8_t *)(offsets + footer.node_count + 1), footer.summary_len},
    };
    pqz_node apex = pqz_image_node(out, 0);
    out->origin = apex.name;
    out->origin_len = apex.name_len;
    return PQZ_OK;
}

void pqz_image_close(pqz_image *image) {
    pqz_store_close(image->contents);
    *image = (pqz_image){0};
}

uint32_t pqz_image_find(const pqz_image *image, const uint8_t *name, bool *exact) {
    uint32_t low = 0, high = image->node_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        if (pqz_name_compare(pqz_image_node(image, middle).name, name) <= 0)
            low = middle;
        else
            high = middle;
    }
    if (exact) *exact = pqz_name_equal(pqz_image_node(image, low).name, name);
    return low;
}

void pqz_image_evict(const pqz_image *image, size_t begin, size_t end) {
    enum { EVERY_BYTES = 16 << 20 };
    if (image->offsets[begin] / EVERY_BYTES != image->offsets[end] / EVERY_BYTES)
        pqz_store_evict(image->contents);
}
