import { Button, Menu } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Link, useNavigate, useParams } from "@tanstack/react-router";
import { useEffect } from "react";
import { api, result } from "../api/client";
import { isActive, studyQuery } from "../api/queries";
import { ofStudy } from "../api/studies";
import type { Study } from "../api/types";
import { zoneTitle } from "../format/words";
import { ExportMenu } from "../report/ExportMenu";
import { describeStudy, ReportBody } from "../report/ReportBody";
import { useReport } from "../report/useReport";
import { ShareButton } from "../shares/ShareButton";
import { Failure, Loaded, Loading } from "../ui/Failure";
import { PageHeading } from "../ui/Panel";
import { SignedZoneDialog } from "./SignedZoneDialog";
import { StudyStatus } from "./StudyStatus";
import { DeleteStudy } from "./StudyTable";

export function StudyPage() {
  const { studyId } = useParams({ from: "/app/studies/$studyId" });
  const query = useQuery(studyQuery(studyId));
  useEvents(studyId, Boolean(query.data && isActive(query.data)));
  return <Loaded query={query}>{(study) => <StudyReport study={study} />}</Loaded>;
}

/** Keeps the study current from the server's events. The browser reconnects by itself. */
function useEvents(studyId: string, active: boolean) {
  const queries = useQueryClient();
  useEffect(() => {
    if (!active) return;
    const events = new EventSource(`/api/v1/studies/${encodeURIComponent(studyId)}/events`);
    events.onmessage = ({ data }) =>
      queries.setQueryData(studyQuery(studyId).queryKey, JSON.parse(data) as Study);
    return () => events.close();
  }, [studyId, active, queries]);
}

function StudyReport({ study }: { study: Study }) {
  const queries = useQueryClient();
  const navigate = useNavigate();
  const source = { study_id: study.id };
  const active = isActive(study);
  const { scope, busy, error } = useReport(source, {
    enabled: study.plan !== null,
    ended: !active,
  });
  const [exporting, signedZone] = useDisclosure();
  const cancel = useMutation({
    mutationFn: () => result(api.POST("/api/v1/studies/{study_id}/cancel", ofStudy(study.id))),
    onSuccess: (now) => queries.setQueryData(studyQuery(study.id).queryKey, now),
  });
  const rerun = useMutation({
    mutationFn: () => result(api.POST("/api/v1/studies/{study_id}/rerun", ofStudy(study.id))),
    onSuccess: ({ id }) =>
      navigate({ to: "/studies/$studyId", params: { studyId: id }, search: true }),
  });
  return (
    <>
      <PageHeading
        title={scope ? zoneTitle(scope.report) : study.zone_name}
        lead={
          <>
            <Link to="/zones/$zoneId" params={{ zoneId: study.zone_id }}>
              {study.zone_name}
            </Link>
            {scope && ` · ${describeStudy(scope.report)}`}
          </>
        }
        actions={
          <>
            {scope && <ShareButton studyId={study.id} view={scope.view} />}
            {scope && (
              <ExportMenu source={source} view={scope.view}>
                <Menu.Item onClick={signedZone.open}>The signed zone…</Menu.Item>
              </ExportMenu>
            )}
            {active ? (
              <Button variant="default" loading={cancel.isPending} onClick={() => cancel.mutate()}>
                Cancel
              </Button>
            ) : (
              <>
                <Button variant="default" loading={rerun.isPending} onClick={() => rerun.mutate()}>
                  Run again
                </Button>
                <DeleteStudy study={study} />
              </>
            )}
          </>
        }
      />
      <Failure error={cancel.error ?? rerun.error ?? error} />
      <StudyStatus study={study} />
      {scope ? <ReportBody scope={scope} busy={busy} /> : study.plan && busy && <Loading />}
      {scope && (
        <SignedZoneDialog
          studyId={study.id}
          scope={scope}
          opened={exporting}
          onClose={signedZone.close}
        />
      )}
    </>
  );
}
