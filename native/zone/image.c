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

/* The label just below the apex in a name of the zone, with its length byte. For the apex itself it
 * is the empty label of the root. */
static const uint8_t *top_label(const pqz_image *image, const uint8_t *name, size_t len) {
    const uint8_t *apex = name + len - image->origin_len, *label = name + len - 1;
    for (; name < apex; name = pqz_name_parent(name))
        label = name;
    return label;
}

/* Orders two labels. Labels are short and mostly differ early, so this beats a call of memcmp. */
static int compare_labels(const uint8_t *a, const uint8_t *b) {
    for (unsigned i = 1, len = PQZ_MIN(*a, *b); i <= len; i++)
        if (a[i] != b[i]) return a[i] - b[i];
    return *a - *b;
}

/* Most steps of the search are decided by the label just below the apex. */
uint32_t pqz_image_find(const pqz_image *image, const uint8_t *name, bool *exact) {
    const uint8_t *label = top_label(image, name, pqz_name_len(name));
    uint32_t low = 0, high = image->node_count;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        __builtin_prefetch(&image->offsets[low + (middle - low) / 2]);
        __builtin_prefetch(&image->offsets[middle + (high - middle) / 2]);
        pqz_node node = pqz_image_node(image, middle);
        int order = compare_labels(top_label(image, node.name, node.name_len), label);
        if (order < 0 || (order == 0 && pqz_name_compare(node.name, name) <= 0))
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
