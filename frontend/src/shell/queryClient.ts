import { MutationCache, QueryCache, QueryClient } from "@tanstack/react-query";
import { problemOf } from "../api/client";
import { isGone } from "../api/problems";
import { sessionQuery } from "../api/queries";

/** A session that has ended brings the sign-in form back, at the same address. */
function noticeSignOut(error: Error) {
  if (problemOf(error)?.status === 401) queries.setQueryData(sessionQuery.queryKey, null);
}

function onActionError(error: Error) {
  noticeSignOut(error);
  // What the user acted on was deleted elsewhere, so the page is out of date.
  if (isGone(error)) void queries.invalidateQueries();
}

function worthRetrying(failures: number, error: Error): boolean {
  const status = problemOf(error)?.status ?? 0;
  return failures < 2 && (status === 0 || status > 500);
}

export const queries = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  mutationCache: new MutationCache({ onError: onActionError }),
  // A server on loopback answers even when the browser thinks it is offline.
  defaultOptions: {
    queries: { retry: worthRetrying, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

// Back can revive a whole page as it was left. Its session or its link may have ended since.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
