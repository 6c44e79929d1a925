"""The zone of a small company, with many host names and only two delegations."""

import base64
import random
from collections.abc import Iterator

from pqzone.samples.tld import ds_rdata

_FIXED = """\
; Synthetic: the zone of a made-up small company.
$ORIGIN example.com.
$TTL 3600
@ IN SOA ns1 hostmaster 1 7200 3600 1209600 3600
@ IN NS ns1
@ IN NS ns2.example.net.
@ IN A 192.0.2.10
@ IN AAAA 2001:db8::10
@ IN MX 10 mail
@ IN MX 20 backup-mx.example.net.
@ IN TXT "v=spf1 mx ip4:192.0.2.0/24 include:_spf.example.net -all"
@ IN CAA 0 issue "ca.example.net"
@ IN CAA 0 iodef "mailto:security@example.com"
@ IN HTTPS 1 . alpn="h2,h3"
ns1 IN A 192.0.2.53
ns1 IN AAAA 2001:db8::53
mail IN A 192.0.2.25
mail IN AAAA 2001:db8::25
vpn IN A 192.0.2.94
voip IN A 192.0.2.60
www IN CNAME @
shop IN CNAME shops.example.net.
status IN CNAME pages.example.org.
webmail IN CNAME mail
autoconfig IN CNAME webmail
*.preview IN A 192.0.2.80
*.preview IN AAAA 2001:db8::80
_dmarc IN TXT "v=DMARC1; p=reject; rua=mailto:dmarc@example.com"
_mta-sts IN TXT "v=STSv1; id=1"
_imaps._tcp IN SRV 0 1 993 mail
_submission._tcp IN SRV 0 1 587 mail
_sips._tcp IN SRV 0 1 5061 voip
lab IN NS ns.lab
ns.lab IN A 198.51.100.53
cloud IN NS ns1.example.org.
cloud IN NS ns2.example.org.
"""
OFFICE_HOSTS = 20
DKIM_KEY_BYTES = 294  # The length of an RSA-2048 key as SubjectPublicKeyInfo.


def business_zone() -> Iterator[str]:
    rng = random.Random(1)
    yield _FIXED
    yield f"cloud IN DS {ds_rdata(rng)}\n"
    yield f"_25._tcp.mail IN TLSA 3 1 1 {rng.randbytes(32).hex()}\n"
    yield f"vpn IN SSHFP 4 2 {rng.randbytes(32).hex()}\n"
    key = base64.b64encode(rng.randbytes(DKIM_KEY_BYTES)).decode()
    yield f'mail._domainkey IN TXT "v=DKIM1; k=rsa; p={key[:200]}" "{key[200:]}"\n'
    for n in range(1, OFFICE_HOSTS + 1):
        yield f"desk{n}.office IN A 203.0.113.{n}\n"
        yield f"desk{n}.office IN AAAA 2001:db8:1::{n}\n"
