export const HEAD = `@ 3600 IN SOA ns1 hostmaster 1 7200 900 1209600 300
@ 3600 IN NS ns1
ns1 3600 IN A 192.0.2.53
`;

export const SMALL_ZONE = `$ORIGIN example.org.\n${HEAD}www 3600 IN A 192.0.2.80\n`;

/** The names that a shared report must not hold all contain this. */
export const PRIVATE = "confidential";

/** Every class of response, a warning that names an owner, and a name that looks like markup. */
export const RICH_ZONE = `$ORIGIN example.net.
${HEAD}${PRIVATE}-host 3600 IN A 192.0.2.1
${PRIVATE}-host 60 IN A 192.0.2.2
<img/src=x>${PRIVATE} 3600 IN TXT "<script>document.title = 1</script>" "${"x".repeat(250)}" "${"y".repeat(250)}" "${"z".repeat(250)}"
${PRIVATE}-open 3600 IN NS ns.example.com.
$GENERATE 1-60 ${PRIVATE}-$ 3600 IN NS ns.example.com.
$GENERATE 1-40 ${PRIVATE}-$ 3600 IN DS 1 13 2 ${"ab".repeat(32)}
`;

/** The simplest form of capture, dnsperf's list: three questions for RICH_ZONE and one for another. */
export const QUESTIONS = `${PRIVATE}-1.example.net A
${PRIVATE}-host.example.net A
missing.example.net AAAA
example.com A
`;
