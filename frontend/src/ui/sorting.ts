export type SortKey = string | number | null | undefined;

/** Sorts rows by a key. Rows that have no key come last in both directions. */
export function sortedBy<Row>(
  rows: readonly Row[],
  key: (row: Row) => SortKey,
  descending = false,
) {
  return rows.toSorted((first, second) => {
    const [a, b] = [key(first) ?? null, key(second) ?? null];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    const order =
      typeof a === "number" && typeof b === "number"
        ? a - b
        : String(a).localeCompare(String(b), "en", { numeric: true });
    return descending ? -order : order;
  });
}
