import createClient from "openapi-fetch";
import type { paths } from "./schema";
import type { Problem } from "./types";

export const api = createClient<paths>();

/** A request that failed. It always has a problem document to show. */
export class ApiError extends Error {
  readonly problem: Problem;

  /** `status` is 0 when nothing came back. */
  constructor(status: number, body: unknown) {
    const problem = isProblem(body) ? body : unexplained(status);
    super(problem.detail);
    this.problem = problem;
  }
}

function isProblem(body: unknown): body is Problem {
  return typeof body === "object" && body !== null && "cause" in body && "code" in body;
}

/** Makes a problem document for an answer that has none, such as a proxy's error page. */
function unexplained(status: number): Problem {
  const [cause, remedy] =
    status === 0
      ? ["The server cannot be reached.", "Check that pqzone is running, then try again."]
      : [
          `The server, or a proxy in front of it, answered with status ${status}.`,
          status === 413 ? "Gzip the file, or raise the proxy's limit." : "Try again soon.",
        ];
  const detail = `${cause} ${remedy}`;
  const rest = { type: "about:blank", title: "Error", code: "unreachable", line: null, errors: [] };
  return { status, cause, remedy, detail, ...rest };
}

export function problemOf(error: unknown): Problem | undefined {
  return error instanceof ApiError ? error.problem : undefined;
}

type Outcome<Data> = { data?: Data; error?: unknown; response: Response };

/** Returns a call's data, or throws an `ApiError`. */
export async function result<Data>(call: Promise<Outcome<Data>>): Promise<Data> {
  const { data, error, response } = await call.catch(() => {
    throw new ApiError(0, null);
  });
  if (!response.ok) throw new ApiError(response.status, error);
  return data as Data;
}

export type Page<Item> = { items: Item[]; next_cursor: string | null };
export type Paged = { cursor?: string; limit: number };

/** Fetches every page of a list. Use it only for lists that are known to be short. */
export async function everyItem<Item>(get: (query: Paged) => Promise<Outcome<Page<Item>>>) {
  const items: Item[] = [];
  let cursor: string | undefined;
  do {
    const page = await result(get({ cursor, limit: 500 }));
    items.push(...page.items);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return items;
}
