#include "rdata/types.h"

#include <stdio.h>

#include "rdata/encoding.h"

/* Searched from the top, so the types that fill large zones come first. */
static const pqz_type_info types[] = {
    {"NS", 2, PQZ_TEXT_FORM, {PQZ_F_NAME}, "ns1.example.org."},
    {"RRSIG",
     46,
     PQZ_TEXT_FORM,
     {PQZ_F_TYPE, PQZ_F_ALGORITHM, PQZ_F_U8, PQZ_F_PERIOD, PQZ_F_TIME, PQZ_F_TIME, PQZ_F_U16,
      PQZ_F_NAME, PQZ_F_BASE64},
     NULL},
    {"DS",
     43,
     PQZ_TEXT_FORM,
     {PQZ_F_U16, PQZ_F_ALGORITHM, PQZ_F_DIGEST_TYPE, PQZ_F_HEX},
     "12345 13 2 5DDF…AE53"},
    {"NSEC3",
     50,
     PQZ_TEXT_FORM,
     {PQZ_F_U8, PQZ_F_U8, PQZ_F_U16, PQZ_F_SALT, PQZ_F_HASH, PQZ_F_BITMAP},
     NULL},
    {"NSEC", 47, PQZ_TEXT_FORM, {PQZ_F_NAME_ASIS, PQZ_F_BITMAP}, NULL},
    {"A", 1, PQZ_TEXT_FORM, {PQZ_F_IPV4}, "192.0.2.1"},
    {"AAAA", 28, PQZ_TEXT_FORM, {PQZ_F_IPV6}, "2001:db8::1"},
    {"PTR", 12, PQZ_TEXT_FORM, {PQZ_F_NAME}, "host.example.org."},
    {"CNAME", 5, PQZ_TEXT_FORM, {PQZ_F_NAME}, "www.example.org."},
    {"MX", 15, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_NAME}, "10 mail.example.org."},
    {"TXT", 16, PQZ_TEXT_FORM, {PQZ_F_STRINGS}, "\"some text\""},
    {"SRV",
     33,
     PQZ_TEXT_FORM,
     {PQZ_F_U16, PQZ_F_U16, PQZ_F_U16, PQZ_F_NAME},
     "0 5 5060 sip.example.org."},
    {"SOA",
     6,
     PQZ_TEXT_FORM,
     {PQZ_F_NAME, PQZ_F_NAME, PQZ_F_U32, PQZ_F_PERIOD, PQZ_F_PERIOD, PQZ_F_PERIOD, PQZ_F_PERIOD},
     "ns1 hostmaster 1 7200 900 1209600 300"},
    {"MD", 3, PQZ_NUMBER_ONLY, {PQZ_F_NAME}, NULL},
    {"MF", 4, PQZ_NUMBER_ONLY, {PQZ_F_NAME}, NULL},
    {"MB", 7, PQZ_NUMBER_ONLY, {PQZ_F_NAME}, NULL},
    {"MG", 8, PQZ_NUMBER_ONLY, {PQZ_F_NAME}, NULL},
    {"MR", 9, PQZ_NUMBER_ONLY, {PQZ_F_NAME}, NULL},
    {"NULL", 10, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"WKS", 11, PQZ_NUMBER_ONLY, {PQZ_F_IPV4, PQZ_F_WKS}, "192.0.2.1 tcp 25 80"},
    {"HINFO", 13, PQZ_TEXT_FORM, {PQZ_F_STRING, PQZ_F_STRING}, "\"PC\" \"Linux\""},
    {"MINFO", 14, PQZ_MNEMONIC_ONLY, {PQZ_F_NAME, PQZ_F_NAME}, NULL},
    {"RP", 17, PQZ_TEXT_FORM, {PQZ_F_NAME, PQZ_F_NAME}, "admin.example.org. ."},
    {"AFSDB", 18, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_NAME}, NULL},
    {"X25", 19, PQZ_NUMBER_ONLY, {PQZ_F_STRING}, NULL},
    {"ISDN", 20, PQZ_NUMBER_ONLY, {PQZ_F_STRING, PQZ_F_STRING_OR_NONE}, NULL},
    {"RT", 21, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_NAME}, NULL},
    {"NSAP", 22, PQZ_NUMBER_ONLY, {PQZ_F_NSAP}, NULL},
    {"NSAP-PTR", 23, PQZ_NUMBER_ONLY, {PQZ_F_NAME_ASIS}, NULL},
    {"SIG",
     24,
     PQZ_NUMBER_ONLY,
     {PQZ_F_TYPE, PQZ_F_ALGORITHM, PQZ_F_U8, PQZ_F_PERIOD, PQZ_F_TIME, PQZ_F_TIME, PQZ_F_U16,
      PQZ_F_NAME, PQZ_F_BASE64},
     NULL},
    {"KEY",
     25,
     PQZ_MNEMONIC_ONLY,
     {PQZ_F_U16, PQZ_F_U8, PQZ_F_ALGORITHM, PQZ_F_BASE64_OR_NONE},
     NULL},
    {"PX", 26, PQZ_NUMBER_ONLY, {PQZ_F_U16, PQZ_F_NAME, PQZ_F_NAME}, NULL},
    {"GPOS", 27, PQZ_NUMBER_ONLY, {PQZ_F_STRING, PQZ_F_STRING, PQZ_F_STRING}, NULL},
    {"LOC", 29, PQZ_TEXT_FORM, {PQZ_F_LOC}, "52 22 23.000 N 4 53 32.000 E -2m 1m 10000m 10m"},
    {"NXT", 30, PQZ_NUMBER_ONLY, {PQZ_F_NAME, PQZ_F_NXT}, NULL},
    {"EID", 31, PQZ_NUMBER_ONLY, {PQZ_F_HEX}, NULL},
    {"NIMLOC", 32, PQZ_NUMBER_ONLY, {PQZ_F_HEX}, NULL},
    {"ATMA", 34, PQZ_NUMBER_ONLY, {PQZ_F_ATMA}, NULL},
    {"NAPTR",
     35,
     PQZ_TEXT_FORM,
     {PQZ_F_U16, PQZ_F_U16, PQZ_F_STRING, PQZ_F_STRING, PQZ_F_STRING, PQZ_F_NAME},
     "100 10 \"S\" \"SIP+D2U\" \"\" _sip._udp"},
    {"KX", 36, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_NAME}, NULL},
    {"CERT", 37, PQZ_TEXT_FORM, {PQZ_F_CERT_TYPE, PQZ_F_U16, PQZ_F_ALGORITHM, PQZ_F_BASE64}, NULL},
    {"A6", 38, PQZ_NUMBER_ONLY, {PQZ_F_A6}, NULL},
    {"DNAME", 39, PQZ_TEXT_FORM, {PQZ_F_NAME}, "example.net."},
    {"SINK", 40, PQZ_NUMBER_ONLY, {PQZ_F_U8, PQZ_F_U8, PQZ_F_U8, PQZ_F_BASE64_OR_NONE}, NULL},
    {"OPT", 41, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"APL", 42, PQZ_MNEMONIC_ONLY, {PQZ_F_APL}, "1:192.0.2.0/24 !2:2001:db8::/32"},
    {"SSHFP", 44, PQZ_TEXT_FORM, {PQZ_F_U8, PQZ_F_U8, PQZ_F_HEX}, "4 2 49E2…0CF0"},
    {"IPSECKEY", 45, PQZ_MNEMONIC_ONLY, {PQZ_F_U8, PQZ_F_IPSECKEY}, "10 1 2 192.0.2.38 AQNR…AQ=="},
    {"DNSKEY", 48, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_U8, PQZ_F_ALGORITHM, PQZ_F_BASE64}, NULL},
    {"DHCID", 49, PQZ_TEXT_FORM, {PQZ_F_BASE64}, NULL},
    {"NSEC3PARAM", 51, PQZ_TEXT_FORM, {PQZ_F_U8, PQZ_F_U8, PQZ_F_U16, PQZ_F_SALT}, "1 0 0 -"},
    {"TLSA", 52, PQZ_TEXT_FORM, {PQZ_F_U8, PQZ_F_U8, PQZ_F_U8, PQZ_F_HEX}, "3 1 1 05E4…018C"},
    {"SMIMEA", 53, PQZ_TEXT_FORM, {PQZ_F_U8, PQZ_F_U8, PQZ_F_U8, PQZ_F_HEX}, NULL},
    {"HIP", 55, PQZ_NUMBER_ONLY, {PQZ_F_HIP}, NULL},
    {"NINFO", 56, PQZ_NUMBER_ONLY, {PQZ_F_STRINGS}, NULL},
    {"RKEY", 57, PQZ_NUMBER_ONLY, {PQZ_F_U16, PQZ_F_U8, PQZ_F_ALGORITHM, PQZ_F_BASE64}, NULL},
    {"TALINK", 58, PQZ_NUMBER_ONLY, {PQZ_F_NAME_ASIS, PQZ_F_NAME_ASIS}, NULL},
    {"CDS", 59, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_ALGORITHM, PQZ_F_DIGEST_TYPE, PQZ_F_HEX}, NULL},
    {"CDNSKEY", 60, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_U8, PQZ_F_ALGORITHM, PQZ_F_BASE64}, NULL},
    {"OPENPGPKEY", 61, PQZ_TEXT_FORM, {PQZ_F_BASE64}, NULL},
    {"CSYNC", 62, PQZ_TEXT_FORM, {PQZ_F_U32, PQZ_F_U16, PQZ_F_BITMAP}, NULL},
    {"ZONEMD", 63, PQZ_TEXT_FORM, {PQZ_F_U32, PQZ_F_U8, PQZ_F_U8, PQZ_F_HEX}, NULL},
    {"SVCB",
     64,
     PQZ_TEXT_FORM,
     {PQZ_F_U16, PQZ_F_NAME_ASIS, PQZ_F_SVC_PARAMS},
     "1 . alpn=h2 port=8443"},
    {"HTTPS",
     65,
     PQZ_TEXT_FORM,
     {PQZ_F_U16, PQZ_F_NAME_ASIS, PQZ_F_SVC_PARAMS},
     "1 . alpn=h2 port=8443"},
    {"DSYNC", 66, PQZ_NUMBER_ONLY, {PQZ_F_TYPE, PQZ_F_SCHEME, PQZ_F_U16, PQZ_F_NAME_ASIS}, NULL},
    {"HHIT", 67, PQZ_NUMBER_ONLY, {PQZ_F_BASE64}, NULL},
    {"BRID", 68, PQZ_NUMBER_ONLY, {PQZ_F_BASE64}, NULL},
    {"SPF", 99, PQZ_TEXT_FORM, {PQZ_F_STRINGS}, NULL},
    {"UINFO", 100, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"UID", 101, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"GID", 102, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"UNSPEC", 103, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"NID", 104, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_ILNP64}, NULL},
    {"L32", 105, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_IPV4}, NULL},
    {"L64", 106, PQZ_TEXT_FORM, {PQZ_F_U16, PQZ_F_ILNP64}, NULL},
    {"LP", 107, PQZ_MNEMONIC_ONLY, {PQZ_F_U16, PQZ_F_NAME_ASIS}, NULL},
    {"EUI48", 108, PQZ_TEXT_FORM, {PQZ_F_EUI48}, "00-00-5e-00-53-2a"},
    {"EUI64", 109, PQZ_TEXT_FORM, {PQZ_F_EUI64}, NULL},
    {"TKEY", 249, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"TSIG", 250, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"IXFR", 251, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"AXFR", 252, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"ANY", 255, PQZ_NUMBER_ONLY, {PQZ_F_OPAQUE}, NULL},
    {"URI",
     256,
     PQZ_TEXT_FORM,
     {PQZ_F_U16, PQZ_F_U16, PQZ_F_VALUE},
     "10 1 \"https://example.org/\""},
    {"CAA", 257, PQZ_TEXT_FORM, {PQZ_F_U8, PQZ_F_TAG, PQZ_F_VALUE}, "0 issue \"ca.example.net\""},
    {"AVC", 258, PQZ_NUMBER_ONLY, {PQZ_F_STRINGS}, NULL},
    {"DOA",
     259,
     PQZ_NUMBER_ONLY,
     {PQZ_F_U32, PQZ_F_U32, PQZ_F_U8, PQZ_F_STRING, PQZ_F_BASE64_OR_NONE},
     NULL},
    {"AMTRELAY", 260, PQZ_NUMBER_ONLY, {PQZ_F_U8, PQZ_F_AMTRELAY}, "10 0 1 192.0.2.15"},
    {"RESINFO", 261, PQZ_NUMBER_ONLY, {PQZ_F_STRINGS}, NULL},
    {"WALLET", 262, PQZ_NUMBER_ONLY, {PQZ_F_STRINGS}, NULL},
    {"TA",
     32768,
     PQZ_NUMBER_ONLY,
     {PQZ_F_U16, PQZ_F_ALGORITHM, PQZ_F_DIGEST_TYPE, PQZ_F_HEX},
     NULL},
    {"DLV",
     32769,
     PQZ_NUMBER_ONLY,
     {PQZ_F_U16, PQZ_F_ALGORITHM, PQZ_F_DIGEST_TYPE, PQZ_F_HEX},
     NULL},
};

const pqz_type_info *pqz_type_find(uint16_t type) {
    static const pqz_type_info unknown = {.fields = {PQZ_F_OPAQUE}};
    for (size_t i = 0; i < PQZ_COUNT(types); i++)
        if (types[i].number == type) return &types[i];
    return &unknown;
}

pqz_type_word pqz_type_name(uint16_t type) {
    pqz_type_word word;
    memcpy(word.text, pqz_type_find(type)->mnemonic, sizeof word.text);
    if (!word.text[0]) snprintf(word.text, sizeof word.text, "TYPE%u", type);
    return word;
}

bool pqz_type_parse(const char *text, size_t len, uint16_t *type) {
    if (len == 0 || len >= sizeof types[0].mnemonic) return false;
    char first = pqz_upper(text[0]);
    for (size_t i = 0; i < PQZ_COUNT(types); i++) {
        const char *mnemonic = types[i].mnemonic;
        if (mnemonic[0] != first || mnemonic[len] || !mnemonic[len - 1]) continue;
        if (!pqz_starts_with(text, len, mnemonic)) continue;
        *type = types[i].number;
        return true;
    }
    uint32_t number;
    if (!pqz_starts_with(text, len, "TYPE") ||
        !pqz_decimal_parse(text + 4, len - 4, UINT16_MAX, &number))
        return false;
    *type = (uint16_t)number;
    return true;
}

bool pqz_type_is_dnssec(uint16_t type) {
    switch (type) {
    case PQZ_TYPE_RRSIG:
    case PQZ_TYPE_NSEC:
    case PQZ_TYPE_DNSKEY:
    case PQZ_TYPE_NSEC3:
    case PQZ_TYPE_NSEC3PARAM:
    case PQZ_TYPE_CDS:
    case PQZ_TYPE_CDNSKEY:
    case PQZ_TYPE_ZONEMD:
    case PQZ_TYPE_SIGNING_STATE:
        return true;
    default:
        return false;
    }
}
