import { Button, Text } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { Problem, Zone } from "../api/types";
import { addZone } from "../api/zones";
import { isLastPaste } from "../start/paste";
import { Failure } from "../ui/Failure";
import { Note } from "../ui/Note";
import { Panel } from "../ui/Panel";
import { CorrectPaste } from "./CorrectPaste";
import { OriginForm } from "./OriginForm";
import { useReplaceZone } from "./useReplaceZone";

/** Says why a zone was refused, and offers each way forward. */
export function Refused({ zone, problem }: { zone: Zone; problem: Problem }) {
  if (zone.source !== "upload") return <NotObtained zone={zone} problem={problem} />;
  if (problem.code === "origin-needed" && !zone.origin) {
    return (
      <Panel
        title="Which zone is this?"
        lead="The names in the file are relative, and the file does not give the zone's own name."
      >
        <OriginForm zone={zone} />
      </Panel>
    );
  }
  return (
    <Panel>
      <Note
        tone="bad"
        title={`This zone was refused${zone.origin ? ` with the origin ${zone.origin}` : ""}`}
      >
        {problem.detail}
      </Note>
      {zone.origin && <OriginForm zone={zone} />}
      {isLastPaste(zone.id) && <CorrectPaste zone={zone} line={problem.line} />}
      <Text size="sm">
        <Link to="/">Upload another file</Link>
      </Text>
    </Panel>
  );
}

function NotObtained({ zone, problem }: { zone: Zone; problem: Problem }) {
  const id = zone.source_id ?? "";
  const again = useReplaceZone(zone, () =>
    addZone(zone.source === "public" ? { public: id } : { sample: id }),
  );
  const unfetched = zone.source === "public" && !zone.sha256;
  return (
    <Panel>
      <Note tone="bad" title={`This zone ${unfetched ? "could not be fetched" : "was refused"}`}>
        {problem.detail}{" "}
        <Button
          variant="default"
          size="compact-sm"
          loading={again.isPending}
          onClick={() => again.run()}
        >
          Try again
        </Button>
      </Note>
      <Failure error={again.error} />
      <Text size="sm">
        <Link to="/">
          {unfetched ? "Pick a built-in zone, which needs no network" : "Pick another zone"}
        </Link>
      </Text>
    </Panel>
  );
}
