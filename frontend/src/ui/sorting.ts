export type SortKey = string | number | null | undefined;

/** Sorts by a key, either way. Rows without one go last both ways: missing is not zero. */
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
