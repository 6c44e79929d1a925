import { Button, Modal, NativeSelect, Stack, Text } from "@mantine/core";
import { skipToken, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, result } from "../api/client";
import { isActive } from "../api/queries";
import { ofStudy } from "../api/studies";
import { useAction } from "../api/useAction";
import { bytes, roughSeconds } from "../format/numbers";
import { DENIALS } from "../format/words";
import type { Scope } from "../report/scope";
import { Choice } from "../ui/Choice";
import { Failure } from "../ui/Failure";
import { Meter, shareOf } from "../ui/Meter";
import { Note } from "../ui/Note";

type Props = { studyId: string; scope: Scope; opened: boolean; onClose: () => void };

export function SignedZoneDialog({ studyId, scope, opened, onClose }: Props) {
  const { report, cpuLevel, chartLabel } = scope;
  const { plan } = report;
  const runnable = report.algorithms.filter(
    (each) => each.runnable && plan.algorithms.includes(each.id),
  );
  // Compact denial is signed for each query, so it has no signed zone.
  const denials = plan.denials.filter((each) => each !== "compact");
  const [algorithm, setAlgorithm] = useState(scope.baseline);
  const [chosenDenial, setDenial] = useState(scope.denial);
  const denial = denials.find((each) => each === chosenDenial) ?? denials[0] ?? chosenDenial;
  const cell = report.cells.find(
    (each) => each.algorithm === algorithm && each.denial === denial && each.cpu_level === cpuLevel,
  );
  const request = useAction({
    mutationFn: () =>
      result(
        api.POST("/api/v1/studies/{study_id}/exports", {
          ...ofStudy(studyId),
          body: { algorithm, denial },
        }),
      ),
  });
  const params = request.data && { path: { export_id: request.data.id } };
  const {
    data: job,
    error,
    refetch,
  } = useQuery({
    queryKey: ["export", params],
    queryFn: params ? () => result(api.GET("/api/v1/exports/{export_id}", { params })) : skipToken,
    initialData: request.data,
    refetchInterval: ({ state }) => Boolean(state.data && isActive(state.data)) && 700,
  });
  const stop = useAction({
    mutationFn: async () => params && result(api.DELETE("/api/v1/exports/{export_id}", { params })),
    onSuccess: request.reset,
  });
  const working = job && isActive(job);
  const cost = [
    cell?.text_bytes && `about ${bytes(cell.text_bytes.value)}`,
    cell?.sign_seconds && `about ${roughSeconds(cell.sign_seconds.value)} to sign`,
  ].filter(Boolean);
  return (
    <Modal opened={opened} onClose={onClose} title="The signed zone">
      <Stack>
        <Text size="sm">
          A worker signs the whole zone with keys that are then thrown away. Use it to test servers
          and tools, and never publish it.
        </Text>
        <NativeSelect
          label="Algorithm"
          description={[DENIALS[denial], ...cost].join(", ")}
          disabled={working}
          value={algorithm}
          data={runnable.map(({ id }) => ({ value: id, label: chartLabel(id) }))}
          onChange={(event) => {
            setAlgorithm(event.currentTarget.value);
            request.reset();
          }}
        />
        {denials.length > 1 && !working && (
          <Choice
            label="Denial"
            value={denial}
            options={denials.map((each) => [each, DENIALS[each]])}
            onChange={(each) => {
              setDenial(each);
              request.reset();
            }}
          />
        )}
        <Failure error={request.error} retry={request.retry} />
        <Failure error={error} retry={refetch} />
        <Failure error={stop.error} retry={stop.retry} />
        {job?.state === "failed" && <Note tone="bad">{job.reason}</Note>}
        {working ? (
          <>
            <Meter
              label={job.state === "queued" ? "Waiting for a free worker" : "Signing"}
              share={shareOf(job.activity)}
            />
            <Button variant="default" onClick={() => stop.run()}>
              Stop
            </Button>
          </>
        ) : job?.state === "done" ? (
          <Button component="a" href={`/api/v1/exports/${job.id}/file`} download>
            Download, {bytes(job.size_bytes ?? 0)}
          </Button>
        ) : (
          <Button loading={request.isPending} onClick={() => request.run()}>
            Sign it
          </Button>
        )}
      </Stack>
    </Modal>
  );
}
