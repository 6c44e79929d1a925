import { VisuallyHidden } from "@mantine/core";
import { IconArrowDown, IconArrowUp, IconSelector } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { type SortKey, sortedBy } from "./sorting";
import { Aside } from "./Text";
import classes from "./table.module.css";

export type Column<Row> = {
  /** Empty for a column of buttons. */
  title: string;
  unit?: string;
  cell: (row: Row) => ReactNode;
  /** Numbers (the default) align right; a word stays on one line; prose gets room to wrap. */
  kind?: "number" | "word" | "prose" | "actions";
  sort?: { id: string; key: (row: Row) => SortKey };
};

/** `by` is a column's sort id, with "-" in front for descending. */
type Sorting = { by: string | undefined; onChange: (by: string) => void };

type Props<Row> = {
  label: string;
  rows: readonly Row[];
  /** The first column names its row. */
  columns: readonly (Column<Row> | false)[];
  rowKey?: (row: Row) => string;
  sorting?: Sorting;
};

/** With more columns, or one of prose, a phone shows each row as a card. */
const PHONE_COLUMNS = 4;

function usualKind(title: string, place: number): Column<never>["kind"] {
  if (!title) return "actions";
  return place === 0 ? "word" : "number";
}

export function DataTable<Row>({ label, rows, columns, rowKey, sorting }: Props<Row>) {
  const shown = columns
    .filter((column) => column !== false)
    .map((column, place) => ({ kind: usualKind(column.title, place), ...column }));
  const sort = shown.find((column) => column.sort?.id === sorting?.by?.replace(/^-/, ""))?.sort;
  const ordered = sort ? sortedBy(rows, sort.key, sorting?.by?.startsWith("-")) : rows;
  const wide = shown.length > PHONE_COLUMNS || shown.some(({ kind }) => kind === "prose");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide table must scroll by keyboard too
    <div className={classes.scroller} tabIndex={0}>
      <table className={classes.table} aria-label={label} data-cards={wide || undefined}>
        <thead>
          <tr>
            {shown.map((column) => (
              <Header key={column.title + column.unit} column={column} sorting={sorting} />
            ))}
          </tr>
        </thead>
        <tbody>
          {ordered.map((row, place) => (
            <tr key={rowKey?.(row) ?? place}>
              {shown.map(({ title, unit, kind, cell }, across) => {
                const Cell = across === 0 ? "th" : "td";
                return (
                  <Cell
                    key={title + unit}
                    data-kind={kind}
                    data-title={unit ? `${title} (${unit})` : title}
                    scope={across ? undefined : "row"}
                  >
                    {cell(row)}
                  </Cell>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Header<Row>({ column, sorting }: { column: Column<Row>; sorting: Sorting | undefined }) {
  const { title, unit, kind, sort } = column;
  const ascending = sort && sorting?.by === sort.id;
  const descending = sort && sorting?.by === `-${sort.id}`;
  const Icon = ascending ? IconArrowUp : descending ? IconArrowDown : IconSelector;
  return (
    <th
      scope="col"
      data-kind={kind}
      aria-sort={ascending ? "ascending" : descending ? "descending" : undefined}
    >
      {sort && sorting ? (
        <button
          type="button"
          className={classes.sorter}
          onClick={() => sorting.onChange(ascending ? `-${sort.id}` : sort.id)}
        >
          {title}
          <Icon size={14} aria-hidden />
        </button>
      ) : (
        title || <VisuallyHidden>Actions</VisuallyHidden>
      )}
      {unit && <Aside>{unit}</Aside>}
    </th>
  );
}
