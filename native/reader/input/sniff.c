#include "reader/input/sniff.h"

#include "rdata/types.h"
#include "reader/input/lexer.h"

#define UNPACK "Unpack it, and give the zone file inside, plain or gzipped."
#define EXPORT "Export the zone in BIND (RFC 1035) format, or save the output of dig AXFR."
#define CONVERT "Convert it: named-compilezone -f raw -F text -o zone.txt ORIGIN FILE."
#define MAGIC(offset, bytes) offset, sizeof(bytes) - 1, bytes

static const struct {
    size_t offset, len;
    const char *bytes;
    pqz_other_format format;
} signatures[] = {
    {MAGIC(30, "[Content_Types]"), {"an Excel or Word document", EXPORT}},
    {MAGIC(0, "PK\3\4"), {"a ZIP archive", UNPACK}},
    {MAGIC(0, "PK\5\6"), {"a ZIP archive", UNPACK}},
    {MAGIC(257, "ustar\0"), {"a tar archive", UNPACK}},
    {MAGIC(257, "ustar  \0"), {"a tar archive", UNPACK}},
    {MAGIC(0, "\x1f\x8b"), {"a gzip archive inside another", UNPACK}},
    {MAGIC(4, "1AY&SY"), {"a bzip2 archive", UNPACK}},
    {MAGIC(0, "\3757zXZ"), {"an xz archive", UNPACK}},
    {MAGIC(0, "\x28\xb5\x2f\xfd"), {"a Zstandard (zstd) archive", UNPACK}},
    {MAGIC(0, "\x04\x22\x4d\x18"), {"an LZ4 archive", UNPACK}},
    {MAGIC(0, "7z\xbc\xaf"), {"a 7-Zip archive", UNPACK}},
    {MAGIC(0, "Rar!\x1a"), {"a RAR archive", UNPACK}},
    {MAGIC(0, "\0\0\0\2\0\0\0"), {"a zone in BIND's raw format", CONVERT}},
    {MAGIC(0, "\0\0\0\3\0\0\0"), {"a zone in BIND's map format", EXPORT}},
    {MAGIC(0, ";BIND LOG V9"), {"a BIND journal", "Give the zone file that lies beside it."}},
    {MAGIC(0, "PQZIMG"), {"a zone that pqzone has compiled", "Give the zone file itself."}},
    {MAGIC(0, "%PDF-"), {"a PDF document", EXPORT}},
    {MAGIC(0, "{\\rtf"), {"an RTF document", "Save it as plain text."}},
    {MAGIC(0, "\xd0\xcf\x11\xe0"), {"an Excel or Word document", EXPORT}},
    {MAGIC(0, "\x89PNG"), {"a PNG image", EXPORT}},
    {MAGIC(0, "\xff\xd8\xff"), {"a JPEG image", EXPORT}},
    {MAGIC(0, "\177ELF"), {"a program", EXPORT}},
    {MAGIC(0, "SQLite format 3"), {"an SQLite database", EXPORT}},
    {MAGIC(0, "\xd4\xc3\xb2\xa1"), {"a packet capture", EXPORT}},
    {MAGIC(0, "\x0a\x0d\x0d\x0a"
              "\x1c\0"),
     {"a packet capture", EXPORT}},
};

/* Without a byte order mark, the zeros beside an ASCII character give the encoding away. */
const char *pqz_sniff_encoding(pqz_bytes head) {
    if (head.len < 2) return NULL;
    uint16_t first = pqz_get16(head.data), second = head.len < 4 ? 1 : pqz_get16(head.data + 2);
    if (first == 0xfffe) return second ? "UTF-16LE" : "UTF-32LE";
    if (first == 0xfeff) return "UTF-16BE";
    if (first == 0) return second == 0xfeff ? "UTF-32BE" : NULL;
    if (head.len < 4 || !second) return NULL;
    if (!((first | second) & 0x80ff)) return "UTF-16LE";
    return (first | second) & 0xff80 ? NULL : "UTF-16BE";
}

const pqz_other_format *pqz_sniff_binary(pqz_bytes head, bool wide) {
    static const pqz_other_format binary = {"binary data", EXPORT};
    for (size_t i = 0; i < PQZ_COUNT(signatures); i++)
        if (signatures[i].offset + signatures[i].len <= head.len &&
            !memcmp(head.data + signatures[i].offset, signatures[i].bytes, signatures[i].len))
            return &signatures[i].format;
    size_t controls = 0, len = wide ? 0 : PQZ_MIN(head.len, 1024);
    for (size_t i = 0; i < len; i++)
        controls += head.data[i] < '\t' || (head.data[i] > '\r' && head.data[i] < 0x1a);
    return controls > 1 && controls > len / 50 ? &binary : NULL;
}

/* Skips a byte order mark, empty lines and comments of any common kind. */
static const char *first_line_of_substance(const char *text) {
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0) text += 3;
    for (;; text += strcspn(text, "\r\n")) {
        text += strspn(text, " \t\r\n");
        if (*text != ';' && *text != '#' && strncmp(text, "//", 2) != 0) return text;
    }
}

static bool is_english(const pqz_token *word) {
    return word->text[word->len - 1] >= 'a' &&
           (pqz_token_is(word, "a") || pqz_token_is(word, "in") || pqz_token_is(word, "any") ||
            pqz_token_is(word, "key"));
}

/* Whether the line has a class or a type. One that is also an English word, such as "a" or "in",
 * counts only beside a number. */
static bool resembles_record(const char *line, size_t len) {
    if (*line == '$' || (*line == '@' && (line[1] == ' ' || line[1] == '\t'))) return true;
    bool after_number = false;
    for (const char *at = line; at < line + len && *at != ';';) {
        pqz_token word = {.text = at, .len = (uint32_t)strcspn(at, " \t\r\n")};
        at += word.len + strspn(at + word.len, " \t");
        bool known = pqz_token_is(&word, "IN") ||
                     (word.text != line && pqz_type_parse(word.text, word.len, &(uint16_t){0}));
        if (known && (!is_english(&word) || after_number || pqz_is_digit(*at))) return true;
        after_number = pqz_is_digit(word.text[0]);
    }
    return false;
}

static size_t count_of(const char *line, size_t len, char wanted) {
    size_t count = 0;
    for (size_t i = 0; i < len; i++)
        count += line[i] == wanted;
    return count;
}

const pqz_other_format *pqz_sniff_host_list(const char *head) {
    static const pqz_other_format list = {
        "the short list that host -l prints, which leaves most records out",
        "Save the output of host -l -a, or of dig AXFR."};
    return strstr(head, " name server ") && strstr(head, " has address ") ? &list : NULL;
}

const pqz_other_format *pqz_sniff_text(const char *head) {
    static const struct {
        const char *start;
        pqz_other_format format;
    } starts[] = {
        {"<?xml", {"XML", EXPORT}},
        {"<", {"an HTML page", "Download the zone again; the site may want you to sign in first."}},
        {"{", {"JSON", EXPORT}},
        {"[", {"JSON or a settings file", EXPORT}},
        {"-----BEGIN", {"a PEM key or certificate", EXPORT}},
        {"---", {"YAML", EXPORT}},
        {"Private-key-format:", {"a private key", "Keep it secret, and give the zone file."}},
        {"version https://git-lfs", {"a Git LFS pointer", "Fetch the file with git lfs pull."}},
        {"zone \"", {"BIND's configuration", "Give the file that its zone statement names."}},
        {"options {", {"BIND's configuration", "Give the file that its zone statement names."}},
        {"include \"", {"BIND's configuration", "Give the file that its zone statement names."}},
        {"resource \"", {"a Terraform configuration", EXPORT}},
        {"sep=", {"a CSV table", EXPORT}},
    };
    static const pqz_other_format csv = {"a CSV table", EXPORT}, text = {"other text", EXPORT};
    const char *line = first_line_of_substance(head);
    size_t len = strcspn(line, "\r\n");
    if (pqz_sniff_host_list(head)) return pqz_sniff_host_list(head);
    for (size_t i = 0; i < PQZ_COUNT(starts); i++)
        if (pqz_starts_with(line, len, starts[i].start)) return &starts[i].format;
    size_t first_word = strcspn(line, " \t\r\n");
    if (count_of(line, first_word, ',') >= 2 || count_of(line, first_word, ';') >= 2) return &csv;
    if (!len || resembles_record(line, len)) return NULL;
    bool table = count_of(line, len, ',') >= 2 || count_of(line, len, ';') >= 2 ||
                 count_of(line, len, '\t') >= 2 || memchr(line, ',', first_word);
    return table ? &csv : &text;
}
