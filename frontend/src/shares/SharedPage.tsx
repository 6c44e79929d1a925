import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useLocation, useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { useEffect, useRef, useState } from "react";
import { api, result } from "../api/client";
import { isGone } from "../api/problems";
import { isActive } from "../api/queries";
import type { Schemas } from "../api/types";
import { dateTime } from "../format/numbers";
import { zoneTitle } from "../format/words";
import { ExportMenu } from "../report/ExportMenu";
import { describeStudy, ReportBody } from "../report/ReportBody";
import { useReport } from "../report/useReport";
import { viewOf } from "../report/view";
import { Frame } from "../shell/Frame";
import { parseSearch } from "../shell/search";
import { StudyStatus } from "../studies/StudyStatus";
import { Failure, Loaded, Loading } from "../ui/Failure";
import { PageHeading } from "../ui/Panel";
import { Aside } from "../ui/Text";
import { ClosedLink } from "./ClosedLink";

const RUNNING_POLL_MS = 2000;
/** How long an idle tab may go on showing a report whose link was revoked. */
const ENDED_POLL_MS = 15_000;

type SharedLink = Schemas["SharedLink"];

export function SharedPage() {
  const path = useParams({ from: "/s/$token" });
  const link = useQuery({
    queryKey: ["link", path.token],
    queryFn: () => result(api.GET("/api/v1/shared/{token}/link", { params: { path } })),
    refetchInterval: ({ state: { data, error } }) =>
      !isGone(error) && (data && isActive(data) ? RUNNING_POLL_MS : ENDED_POLL_MS),
  });
  // Back shows a report from the cache, so each change of address asks whether the link still holds.
  const { href } = useLocation();
  const { refetch } = link;
  useEffect(() => {
    if (href) void refetch({ cancelRefetch: false });
  }, [href, refetch]);
  return (
    <Frame>
      {link.error && isGone(link.error) ? (
        <ClosedLink why={link.error.message} />
      ) : (
        <Loaded query={link}>{(found) => <SharedReport token={path.token} link={found} />}</Loaded>
      )}
    </Frame>
  );
}

/** Gives a link that was opened without a view the sender's. Returns true once the view is set. */
function useSendersView({ view }: SharedLink): boolean {
  const navigate = useNavigate();
  const bare = Object.keys(viewOf(useSearch({ strict: false }))).length === 0;
  // Decided once: a reader who later resets every what-if must not get the sender's back.
  const [missing, setMissing] = useState(bare && view !== "");
  useEffect(() => {
    if (!missing) return;
    const search = parseSearch(view);
    void navigate({ to: ".", search, hash: true, replace: true }).then(() => setMissing(false));
  }, [missing, view, navigate]);
  return !missing;
}

/** The sender can give a finished study a capture, or change the note, while the report is open. */
function useRefetchOnChange(version: string | false) {
  const queries = useQueryClient();
  const shown = useRef(version);
  useEffect(() => {
    if (version && shown.current && version !== shown.current)
      void queries.invalidateQueries({ queryKey: ["report"] });
    shown.current = version;
  }, [version, queries]);
}

function SharedReport({ token, link }: { token: string; link: SharedLink }) {
  const enabled = useSendersView(link) && link.has_report;
  const { scope, busy, error, problem, retry } = useReport(
    { token },
    { enabled, ended: !isActive(link) },
  );
  useRefetchOnChange(!isActive(link) && `${link.revision} ${link.note}`);
  if (problem?.status === 404 || problem?.status === 410) {
    return <ClosedLink why={problem.detail} />;
  }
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
      <Failure error={error} retry={retry} />
      <StudyStatus study={link} />
      {scope ? <ReportBody scope={scope} busy={busy} /> : link.has_report && busy && <Loading />}
    </>
  );
}
