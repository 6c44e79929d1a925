#include "zone/text.h"

void pqz_rrset_text(pqz_buf *out, const uint8_t *owner, const pqz_rrset *rrset) {
    pqz_bytes records = rrset->records, rdata;
    if (!pqz_rdata_next(&records, &rdata)) return;
    const pqz_type_info *type = pqz_type_find(rrset->type);
    size_t head = out->len;
    pqz_name_text(out, owner);
    pqz_buf_add8(out, ' ');
    pqz_buf_decimal(out, rrset->ttl);
    pqz_buf_text(out, " IN ");
    pqz_type_info_text(out, type, rrset->type);
    /* The owner, TTL, class and type are written once, and copied for each further record. */
    for (size_t head_len = out->len - head;;) {
        pqz_rdata_text(out, type, rdata);
        pqz_buf_add8(out, '\n');
        if (!pqz_rdata_next(&records, &rdata)) return;
        uint8_t *copy = pqz_buf_extend(out, head_len);
        memcpy(copy, out->data + head, head_len);
    }
}
