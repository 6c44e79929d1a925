import { Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { Study } from "../api/types";
import { count, plural, roughSeconds } from "../format/numbers";
import { Meter, shareOf } from "../ui/Meter";
import { Note } from "../ui/Note";
import { Panel } from "../ui/Panel";

const PHASES: Record<Study["phase"], string> = {
  reading: "Reading the zone",
  preparing: "Working out every response",
  planning: "Planning the rounds",
  measuring: "Signing and validating",
  lab: "Sending queries in the lab",
  finished: "Finishing",
};

export function StudyStatus({ study }: { study: Study }) {
  const { state, progress, plan, remaining_seconds: remaining } = study;
  const counted = `${count(progress.done)} of ${plural(progress.total, "measurement")}`;
  if (state === "done") return null;
  if (state === "failed") {
    return (
      <Note tone="bad" title="This study failed">
        {study.reason}
      </Note>
    );
  }
  if (state === "cancelled") {
    return <Note tone="caution">This study was cancelled after {counted}.</Note>;
  }
  const left = remaining ? `, about ${roughSeconds(remaining)} left` : "";
  return (
    <Panel>
      <Meter
        label={state === "queued" ? "Waiting for its turn" : PHASES[study.phase]}
        share={shareOf(plan ? progress : study.activity)}
        detail={plan ? counted + left : undefined}
      />
      {study.waiting && (
        <Note tone="caution">
          {study.waiting} <Link to="/workers">See the workers.</Link>
        </Note>
      )}
      {study.restarts > 0 && (
        <Note>
          Its worker was lost, so it started again on another: a ratio never mixes machines.
        </Note>
      )}
      <Text size="sm" c="dimmed" mt="-0.5rem">
        Results fill in as rounds finish, and the study goes on if you leave.
      </Text>
    </Panel>
  );
}
