import { Tag } from "./Tag";

export const BASES = {
  measured: "observed in this run",
  computed: "exact, from the zone and the wire format",
  estimated: "extrapolated, under the assumptions shown",
} as const;

export type Basis = keyof typeof BASES;

export function BasisTags({ bases }: { bases: readonly Basis[] }) {
  return [...new Set(bases)].map((basis) => (
    <Tag key={basis} title={BASES[basis]}>
      {basis}
    </Tag>
  ));
}
