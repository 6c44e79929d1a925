import type { NewStudy } from "../../api/studies";
import type { CpuLevel, Denial } from "../../api/types";

/** The form as it is being filled in. Numbers are text, and empty means the API's default. */
export type Draft = {
  algorithms: string[];
  /** Pairs and custom sizes, separated by commas or spaces. */
  others: string;
  denials: Denial[];
  cpu_levels: CpuLevel[];
  baseline: string;
  mode: NonNullable<NewStudy["mode"]>;
  keys: NonNullable<NewStudy["keys"]>;
  rounds: string;
  budget: string;
  threads: string;
  seed: string;
  nsec3_salt: string;
  nsec3_iterations: string;
  worker: string;
  lab: boolean;
  query: string;
  rtt_ms: string;
  bandwidth_mbps: string;
  udp_size: string;
  online: boolean;
  signature_cache: boolean;
};

export function firstDraft(algorithms: string[], denial: Denial): Draft {
  return {
    algorithms,
    others: "",
    denials: [denial],
    cpu_levels: ["native"],
    baseline: "ecdsa-p256",
    mode: "auto",
    keys: "ksk-zsk",
    rounds: "16",
    budget: "25",
    threads: "",
    seed: "",
    nsec3_salt: "",
    nsec3_iterations: "0",
    worker: "",
    lab: false,
    query: "",
    rtt_ms: "20",
    bandwidth_mbps: "",
    udp_size: "1232",
    online: false,
    signature_cache: false,
  };
}

/** Text that is no number is sent as it is, so that it is refused and never taken for a default. */
function numeric(text: string): number | undefined {
  if (text.trim() === "") return undefined;
  return (Number.isFinite(Number(text)) ? Number(text) : text) as number;
}

export function requestOf(zone_id: string, draft: Draft): NewStudy {
  const { denials, cpu_levels, baseline, mode, keys, online } = draft;
  const others = draft.others
    .replace(/\s*\+\s*/g, "+")
    .split(/[\s,]+/)
    .filter(Boolean);
  const nsec3 = denials.some((denial) => denial !== "nsec") && {
    nsec3_salt: draft.nsec3_salt.trim(),
    nsec3_iterations: numeric(draft.nsec3_iterations),
  };
  const lab = {
    query: draft.query.trim() || undefined,
    rtt_ms: numeric(draft.rtt_ms),
    bandwidth_mbps: numeric(draft.bandwidth_mbps),
    udp_size: numeric(draft.udp_size),
    online,
    signature_cache: online && draft.signature_cache,
  };
  return {
    zone_id,
    algorithms: [...draft.algorithms, ...others],
    denials,
    cpu_levels,
    baseline,
    mode,
    keys,
    rounds: numeric(draft.rounds),
    budget: numeric(draft.budget),
    threads: numeric(draft.threads),
    seed: numeric(draft.seed),
    worker: draft.worker || undefined,
    lab: draft.lab ? lab : undefined,
    ...nsec3,
  };
}
