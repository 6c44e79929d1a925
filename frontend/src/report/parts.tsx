import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Figure, Fit, Report } from "../api/types";
import { type Scale, withInterval } from "../format/numbers";
import { FITS } from "../format/words";
import { AlgorithmName } from "../ui/AlgorithmName";
import type { Basis } from "../ui/Basis";
import type { Column } from "../ui/DataTable";
import { Disclosure } from "../ui/Disclosure";
import { Note } from "../ui/Note";
import { Panel } from "../ui/Panel";
import { Tag, type Tone } from "../ui/Tag";
import { Aside, Bullets } from "../ui/Text";
import { useScope } from "./scope";

/** The report's sections, in order, by their anchors. */
export const SECTIONS = {
  verdicts: "Verdicts",
  comparison: "Side by side",
  time: "Signing and validation",
  size: "Zone size",
  fit: "UDP fit",
  budget: "Signature budget",
  rollovers: "Rollovers",
  traffic: "Traffic",
  delivery: "Delivery",
  operations: "Daily operations",
  lab: "Lab",
  method: "Method and machine",
} as const;

type SectionProps = {
  id: keyof typeof SECTIONS;
  lead?: ReactNode;
  assumptions?: keyof Report["assumptions"];
  children: ReactNode;
};

export function Section({ id, lead, assumptions, children }: SectionProps) {
  const assumed = useScope().report.assumptions;
  return (
    <Panel id={id} title={SECTIONS[id]} lead={lead}>
      {children}
      {assumptions && assumed[assumptions].length > 0 && (
        <Disclosure summary="Assumptions" name={`Assumptions of “${SECTIONS[id]}”`} printed>
          <Bullets items={assumed[assumptions]} />
        </Disclosure>
      )}
    </Panel>
  );
}

/** Stands where a chart has no numbers to draw. */
export function NoResults() {
  const { finished } = useScope().report.progress;
  return (
    <Text size="sm" c="dimmed">
      {finished ? "This study has no results for this part." : "Waiting for the first results…"}
    </Text>
  );
}

export function Named({ id }: { id: string }) {
  const algorithm = useScope().algorithm(id) ?? { id, label: id, warning: null };
  return <AlgorithmName algorithm={algorithm} />;
}

export const ALGORITHM_COLUMN: Column<{ algorithm: string }> = {
  title: "Algorithm",
  cell: (row) => <Named id={row.algorithm} />,
};

export const MISSING = "–";

type FigureProps = { figure: Figure | null; scale: Scale; labelled?: boolean };

/** A figure over its interval and, unless the column's head says it, its basis. */
export function Value({ figure, scale, labelled = true }: FigureProps) {
  if (!figure) return MISSING;
  const { value, interval } = withInterval(figure, scale);
  const detail = [interval, labelled && figure.basis].filter(Boolean).join(", ");
  return (
    <>
      {value}
      {detail && <Aside>{detail}</Aside>}
    </>
  );
}

export function describe(figure: Figure, scale: Scale): string {
  const { value, interval } = withInterval(figure, scale);
  return `${value}${interval ? ` (${interval})` : ""}, ${figure.basis}`;
}

export function basesOf(items: readonly ({ basis: Basis } | null | undefined)[]): Basis[] {
  return [...new Set(items.flatMap((item) => item?.basis ?? []))];
}

/** A column of figures. Their basis is said once, in the head, when they all share it. */
export function figureColumn<Row>(
  title: string,
  rows: readonly Row[],
  figure: (row: Row) => Figure | null,
  scale: Scale,
): Column<Row> {
  const bases = basesOf(rows.map(figure));
  return {
    title,
    unit: bases.length === 1 ? bases[0] : undefined,
    cell: (row) => <Value figure={figure(row)} scale={scale} labelled={bases.length > 1} />,
  };
}

/** Says why these rows' figures are missing. It is left out when none is. */
export function reasonColumn<Row extends { reason: string | null }>(
  rows: readonly Row[],
): Column<Row> | false {
  const cell = (row: Row) => rows.includes(row) && row.reason && <Aside>{row.reason}</Aside>;
  return rows.some((row) => row.reason) && { title: "Note", kind: "prose", cell };
}

type ReasonsProps = {
  title: string;
  rows: readonly { algorithm: string; reason: string | null }[];
};

/** Why algorithms have no result, under a chart that has room for only a word. */
export function Reasons({ title, rows }: ReasonsProps) {
  const { label } = useScope();
  const items = rows.flatMap(({ algorithm, reason }) => {
    if (!reason) return [];
    return reason.startsWith(label(algorithm)) ? reason : `${label(algorithm)}: ${reason}`;
  });
  return (
    items.length > 0 && (
      <Note title={title}>
        <Bullets items={items} />
      </Note>
    )
  );
}

const FIT_TONES: Record<Fit, Tone> = {
  whole: "good",
  trimmed: "info",
  tcp: "caution",
  unsendable: "bad",
};

export function FitTag({ fit }: { fit: Fit }) {
  return <Tag tone={FIT_TONES[fit]}>{FITS[fit]}</Tag>;
}
