/** A URL's query. Values stay text, so that the API is the one judge of what is valid. */
export type Search = Record<string, string | undefined>;

export function parseSearch(query: string): Search {
  return Object.fromEntries(new URLSearchParams(query));
}

/** With its "?", or empty. Commas and colons stay readable. */
export function stringifySearch(search: Search): string {
  const given = Object.entries(search).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, value]],
  );
  const query = new URLSearchParams(given).toString();
  return query && `?${query.replaceAll("%2C", ",").replaceAll("%3A", ":")}`;
}
