#include "rdata/loc.h"

#include <stdio.h>

/* The angle that is stored at `at`, as a distance from the equator or the prime meridian. */
static uint32_t angle_at(const uint8_t *at) {
    return pqz_get32(at) >= PQZ_LOC_EQUATOR ? pqz_get32(at) - PQZ_LOC_EQUATOR
                                            : PQZ_LOC_EQUATOR - pqz_get32(at);
}

bool pqz_loc_valid(pqz_bytes loc) {
    if (loc.len != PQZ_LOC_BYTES || loc.data[0] != 0) return false;
    for (size_t i = 1; i <= 3; i++) {
        unsigned digit = loc.data[i] >> 4, exponent = loc.data[i] & 15;
        if (digit > 9 || exponent > 9 || (!digit && exponent)) return false;
    }
    return angle_at(loc.data + 4) <= 90 * PQZ_LOC_DEGREE &&
           angle_at(loc.data + 8) <= 180 * PQZ_LOC_DEGREE;
}

static void angle_text(pqz_buf *out, const uint8_t *at, const char sides[2]) {
    uint32_t angle = angle_at(at);
    char text[32];
    snprintf(text, sizeof text, "%u %u %u.%03u %c ", angle / PQZ_LOC_DEGREE,
             angle / PQZ_LOC_MINUTE % 60, angle / 1000 % 60, angle % 1000,
             sides[pqz_get32(at) < PQZ_LOC_EQUATOR]);
    pqz_buf_text(out, text);
}

static void metres_text(pqz_buf *out, uint64_t cm) {
    pqz_buf_decimal(out, cm / 100);
    if (cm % 100) pqz_buf_add(out, (char[]){'.', '0' + cm / 10 % 10, '0' + cm % 10}, 3);
    pqz_buf_add8(out, 'm');
}

void pqz_loc_text(pqz_buf *out, pqz_bytes loc) {
    angle_text(out, loc.data + 4, "NS");
    angle_text(out, loc.data + 8, "EW");
    uint32_t altitude = pqz_get32(loc.data + 12);
    if (altitude < PQZ_LOC_SEA_LEVEL_CM) pqz_buf_add8(out, '-');
    metres_text(out, altitude < PQZ_LOC_SEA_LEVEL_CM ? PQZ_LOC_SEA_LEVEL_CM - altitude
                                                     : altitude - PQZ_LOC_SEA_LEVEL_CM);
    for (size_t i = 1; i <= 3; i++) {
        uint64_t cm = loc.data[i] >> 4;
        for (unsigned exponent = loc.data[i] & 15; exponent--;)
            cm *= 10;
        pqz_buf_add8(out, ' ');
        metres_text(out, cm);
    }
}
