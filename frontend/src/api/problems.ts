import { problemOf } from "./client";

/** The page's label for each field of a request, by the name that the API gives the field. */
export type FieldLabels = Readonly<Record<string, string>>;

/** Whether the thing that was asked for has been deleted or revoked, or has expired. */
export function isGone(error: unknown): boolean {
  const problem = problemOf(error);
  // An id that was cut short in an address is refused as malformed, and names nothing either.
  const malformedId = problem?.errors.some(({ field }) => /^(zone|study)_id$/.test(field));
  return Boolean(malformedId) || [404, 410].includes(problem?.status ?? 0);
}

/** Whether the same request might succeed later: the fault was the network's or the server's. */
export function mayPass(error: unknown): boolean {
  const status = problemOf(error)?.status;
  return status !== undefined && (status === 0 || status === 429 || status >= 500);
}

/** The API numbers the items of a list, as in "algorithms.2". The page has one control for all. */
const controlOf = (field: string) => field.replace(/\.\d+/g, "");

/** The API's validation library has stock phrases that are meant for programmers. */
const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/^Input should be less than or equal to/, "It can be at most"],
  [/^Input should be greater than or equal to/, "It must be at least"],
  [/^Input should be/, "It must be"],
  [/^(String|List) should have at most (\d+ \w+)( after validation)?/, "It can have at most $2"],
  [/^String should have at least 1 character/, "It cannot be blank"],
  [/^String should match pattern.*/s, "It holds a character that is not allowed"],
];

function asSentence(message: string): string {
  const text = REWORDINGS.reduce((so, [stock, ours]) => so.replace(stock, ours), message);
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** What the API found wrong with one field of a request. */
export function faultIn(error: unknown, field: string): string | undefined {
  const found = problemOf(error)?.errors.find((each) => controlOf(each.field) === field);
  return found && asSentence(found.message);
}

/** An error's message, with each refused field called by its label on the page. */
export function explain(error: Error, labels?: FieldLabels): string {
  const faults = problemOf(error)?.errors ?? [];
  if (!labels || !faults.length) return error.message;
  const sentences = faults.map(({ field, message }) => {
    const label = labels[controlOf(field)];
    return label ? `${label}: ${asSentence(message)}` : asSentence(message);
  });
  return [...new Set(sentences)].join(" ");
}
