import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { api, problemOf, result } from "../api/client";
import type { Report } from "../api/types";
import { type Source, scopeOf } from "./scope";
import { type View, viewOf, whatIfsOf } from "./view";

/** Building and drawing a report take CPU from measurements on the same machine. */
const PARTIAL_POLL_MS = 3000;

function fetchReport(source: Source, whatIfs: View, signal: AbortSignal): Promise<Report> {
  // The URL's text goes to the API as it is, and the API says what is wrong with it.
  const query = whatIfs as Record<never, never>;
  return result(
    "token" in source
      ? api.GET("/api/v1/shared/{token}", { params: { path: source, query }, signal })
      : api.GET("/api/v1/studies/{study_id}/report", { params: { path: source, query }, signal }),
  );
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

/** The report under the URL's view. The last one stays while the next is fetched, or refused. */
export function useReport(
  source: Source,
  { enabled, ended }: { enabled: boolean; ended: boolean },
) {
  const view = viewOf(useSearch({ strict: false }));
  const navigate = useNavigate();
  const query = useReportQuery(source, whatIfsOf(view), enabled, ended);
  const problem = problemOf(query.error);

  const [last, setLast] = useState<Report>();
  useEffect(() => {
    if (query.data) setLast(query.data);
  }, [query.data]);
  // A link that opens with a bad what-if still shows the report, and says what is wrong.
  const plain = useReportQuery(source, {}, problem?.status === 422 && !last, ended);

  const report = query.data ?? last ?? plain.data;
  const change = (patch: View) =>
    void navigate({
      to: ".",
      search: (search: View) => ({ ...search, ...patch }),
      resetScroll: false,
    });
  return {
    scope:
      report &&
      scopeOf({ report, source, view, change, refusal: query.data ? undefined : problem }),
    busy: query.isPending,
    /** Only where there is no report to show, and waiting will not bring one. */
    error: report || problem?.code === "not-ready" || problem?.status === 422 ? null : query.error,
    problem,
  };
}
