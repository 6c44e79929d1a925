import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { api, problemOf, result } from "../api/client";
import { isActive } from "../api/queries";
import type { Problem, Schemas } from "../api/types";
import { count, dateTime } from "../format/numbers";
import { zoneTitle } from "../format/words";
import { ExportMenu } from "../report/ExportMenu";
import { describeStudy, ReportBody } from "../report/ReportBody";
import { useReport } from "../report/useReport";
import { Frame } from "../shell/Frame";
import { Failure, Loaded, Loading } from "../ui/Failure";
import { Meter, shareOf } from "../ui/Meter";
import { Note } from "../ui/Note";
import { PageHeading, Panel } from "../ui/Panel";
import { Aside } from "../ui/Text";

const isClosed = (problem: Problem | undefined): problem is Problem =>
  problem?.status === 404 || problem?.status === 410;

export function SharedPage() {
  const path = useParams({ from: "/s/$token" });
  const link = useQuery({
    queryKey: ["link", path.token],
    queryFn: () => result(api.GET("/api/v1/shared/{token}/link", { params: { path } })),
    refetchInterval: ({ state }) => Boolean(state.data && isActive(state.data)) && 2000,
  });
  const problem = problemOf(link.error);
  return (
    <Frame>
      {isClosed(problem) ? (
        <Closed problem={problem} />
      ) : (
        <Loaded query={link}>{(found) => <SharedReport token={path.token} link={found} />}</Loaded>
      )}
    </Frame>
  );
}

function Closed({ problem }: { problem: Problem }) {
  return (
    <Panel>
      <PageHeading title="This link does not open a report" lead={problem.detail} />
    </Panel>
  );
}

function SharedReport({ token, link }: { token: string; link: Schemas["SharedLink"] }) {
  const active = isActive(link);
  const { scope, busy, error, problem } = useReport({ token }, { enabled: true, ended: !active });
  if (isClosed(problem)) return <Closed problem={problem} />;
  const counted = `${count(link.progress.done)} of ${count(link.progress.total)} measurements`;
  return (
    <>
      <PageHeading
        title={scope ? zoneTitle(scope.report) : "Shared report"}
        lead={
          <>
            {scope && describeStudy(scope.report)}
            <Aside>
              What post-quantum signatures would do to this zone, shared with you
              {link.expires_at && ` until ${dateTime(link.expires_at)}`}. Your what-ifs change only
              your own view.
            </Aside>
          </>
        }
        actions={scope && <ExportMenu source={{ token }} view={scope.view} />}
      />
      <Failure error={error} />
      {active && (
        <Panel>
          <Meter
            label="The study is still running"
            share={shareOf(link.progress)}
            detail={counted}
          />
        </Panel>
      )}
      {!active && link.state !== "done" && (
        <Note tone="caution">
          This study {link.state === "failed" ? "failed" : "was cancelled"} after {counted}.
        </Note>
      )}
      {scope ? <ReportBody scope={scope} busy={busy} /> : busy && <Loading />}
    </>
  );
}
