import { useQuery } from "@tanstack/react-query";
import { useLocation, useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { api, problemOf, result } from "../api/client";
import type { Report } from "../api/types";
import { type Change, type Source, scopeOf } from "./scope";
import { type View, viewOf, whatIfsOf } from "./view";

/** Building and drawing a report take CPU from measurements on the same machine. */
const PARTIAL_POLL_MS = 3000;

/** A report is kept with its what-ifs, so that the two can never disagree on the page. */
type Answer = { report: Report; accepted: View };

async function fetchReport(source: Source, whatIfs: View, signal: AbortSignal): Promise<Answer> {
  // The URL's text goes to the API as it is, and the API says what is wrong with it.
  const query = whatIfs as Record<never, never>;
  const report = await result(
    "token" in source
      ? api.GET("/api/v1/shared/{token}", { params: { path: source, query }, signal })
      : api.GET("/api/v1/studies/{study_id}/report", { params: { path: source, query }, signal }),
  );
  return { report, accepted: whatIfs };
}

function useReportQuery(source: Source, whatIfs: View, enabled: boolean, ended: boolean) {
  return useQuery({
    queryKey: ["report", source, whatIfs, ended],
    queryFn: ({ signal }) => fetchReport(source, whatIfs, signal),
    enabled,
    staleTime: ended ? Number.POSITIVE_INFINITY : 0,
    refetchInterval: !ended && PARTIAL_POLL_MS,
  });
}

/** Changes the view in the URL, without scrolling the page. */
export function useChange(): Change {
  const navigate = useNavigate();
  return (patch, { replace, anchor } = {}) =>
    navigate({
      to: ".",
      search: (search: View) => ({ ...search, ...patch }),
      hash: anchor ?? true,
      replace,
      resetScroll: false,
      hashScrollIntoView: false,
    });
}

/** The report under the URL's view. The last one stays while the next is fetched, or refused. */
export function useReport(
  source: Source,
  { enabled, ended }: { enabled: boolean; ended: boolean },
) {
  const asked = viewOf(useSearch({ strict: false }));
  const anchor = useLocation({ select: ({ hash }) => hash });
  const change = useChange();
  const query = useReportQuery(source, whatIfsOf(asked), enabled, ended);
  const problem = problemOf(query.error);

  const [last, setLast] = useState<Answer>();
  useEffect(() => {
    if (query.data) setLast(query.data);
  }, [query.data]);
  // A link that opens with a bad what-if still shows the report, and says what is wrong.
  const plain = useReportQuery(source, {}, problem?.status === 422 && !last, ended);

  const answer = query.data ?? last ?? plain.data;
  const refusal = query.data ? undefined : problem;
  const retry = () => query.refetch();
  return {
    scope: answer && scopeOf({ ...answer, source, asked, anchor, change, refusal, retry }),
    busy: query.isPending,
    /** Set only where there is no report to show, and waiting will not bring one. */
    error: answer || problem?.code === "not-ready" || problem?.status === 422 ? null : query.error,
    problem,
    retry,
  };
}
