import type { WhatIf } from "../api/types";

/** Every what-if's label. The type makes the build fail when the API gains one that is not here. */
export const WHAT_IFS: Record<keyof WhatIf, string> = {
  udp_size: "UDP limit",
  cookies: "DNS cookies",
  baseline: "Baseline",
  current_algorithm: "Today's algorithm",
  rollover_keys: "Key layout",
  standby_ksks: "Standby KSKs",
  standby_zsks: "Standby ZSKs",
  cds: "Publish CDS and CDNSKEY",
  traffic: "Traffic like",
  mix_answer: "Answer",
  mix_dnskey: "DNSKEY",
  mix_referral_secure: "Secure referral",
  mix_referral_insecure: "Insecure referral",
  mix_nxdomain: "NXDOMAIN",
  mix_nodata: "NODATA",
  rtt_ms: "Round-trip time",
  bandwidth_mbps: "Bandwidth",
  signature_lifetime_days: "Signature lifetime",
  refresh_days: "Refresh before expiry",
  daily_change_percent: "Daily change",
  window_minutes: "Publication window",
  own_signer_seconds: "Your signer takes today",
  own_signer_threads: "Your signer's threads",
  verdict_denial: "Denial",
  verdict_cpu_level: "CPU level",
  min_signs_per_second: "Fewest signatures",
  min_verifies_per_second: "Fewest validations",
  max_signature_bytes: "Largest signature",
  max_tcp_percent: "Most queries over TCP",
  allow_unsendable: "Allow unsendable responses",
  allow_weakened: "Allow weakened or withdrawn algorithms",
};

/** The what-ifs whose values are of one type. */
export type WhatIfOf<Value> = {
  [Name in keyof WhatIf]-?: NonNullable<WhatIf[Name]> extends Value ? Name : never;
}[keyof WhatIf];
