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
  /**
   * A number, which is the default, aligns right. A word stays on one line. A name is a user's own
   * text, and breaks anywhere so that a long one pushes no column out of view. Prose gets room.
   */
  kind?: "number" | "word" | "name" | "prose" | "actions";
  /** Without `key`, the rows arrive already sorted by the server. */
  sort?: { id: string; key?: (row: Row) => SortKey };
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

/** On a phone, a table with more columns than this, or with prose, shows each row as a card. */
const PHONE_COLUMNS = 4;

function usualKind(title: string, index: number): Column<never>["kind"] {
  if (!title) return "actions";
  return index === 0 ? "word" : "number";
}

export function DataTable<Row>({ label, rows, columns, rowKey, sorting }: Props<Row>) {
  const shown = columns
    .filter((column) => column !== false)
    .map((column, index) => ({ kind: usualKind(column.title, index), ...column }));
  const sort = shown.find((column) => column.sort?.id === sorting?.by?.replace(/^-/, ""))?.sort;
  const ordered = sort?.key ? sortedBy(rows, sort.key, sorting?.by?.startsWith("-")) : rows;
  const kinds = shown.map(({ kind }) => kind);
  // Names take about the room of one more column.
  const width = kinds.length + Number(kinds.includes("name"));
  const wide = width > PHONE_COLUMNS || kinds.includes("prose");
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
          {ordered.map((row, index) => (
            <tr key={rowKey?.(row) ?? index}>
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
