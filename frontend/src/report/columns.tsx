import type { Figure } from "../api/types";
import { figureText, percent, type Scale, withInterval } from "../format/numbers";
import type { Basis } from "../ui/Basis";
import type { Column } from "../ui/DataTable";
import { Aside } from "../ui/Text";

import { Named, Timed } from "./parts";

export const TIMED_COLUMN: Column<{ algorithm: string }> = {
  title: "Algorithm",
  cell: (row) => <Timed id={row.algorithm} />,
};

export const ALGORITHM_COLUMN: Column<{ algorithm: string }> = {
  title: "Algorithm",
  cell: (row) => <Named id={row.algorithm} />,
};

export const MISSING = "–";

type FigureProps = { figure: Figure | null; scale: Scale; labelled?: boolean };

/** Shows a figure with its interval below it. `labelled` adds the figure's basis. */
function Value({ figure, scale, labelled = true }: FigureProps) {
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
  return `${figureText(figure, scale)}, ${figure.basis}`;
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

/** A column of shares from 0 to 1, with their basis said as in `figureColumn`. */
export function shareColumn<Row>(
  title: string,
  rows: readonly Row[],
  share: (row: Row) => Pick<Figure, "value" | "basis">,
): Column<Row> {
  const bases = basesOf(rows.map(share));
  return {
    title,
    unit: bases.length === 1 ? bases[0] : undefined,
    cell: (row) => (
      <>
        {percent(share(row).value)}
        {bases.length > 1 && <Aside>{share(row).basis}</Aside>}
      </>
    ),
  };
}
