/** A URL's query. Values stay text, because only the API decides what is valid. */
export type Search = Record<string, string | undefined>;

export function parseSearch(query: string): Search {
  return Object.fromEntries(new URLSearchParams(query));
}

/** Writes a query with its leading "?", or nothing. Commas and colons are left readable. */
export function stringifySearch(search: Search): string {
  const given = Object.entries(search).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value]],
  );
  const query = new URLSearchParams(given).toString();
  return query && `?${query.replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}
