import { Button, Group, Text, TextInput } from "@mantine/core";
import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { useState } from "react";
import { api, result } from "../api/client";
import { studiesQuery, zoneQuery } from "../api/queries";
import type { Problem, Zone } from "../api/types";
import { bytes, dateTime } from "../format/numbers";
import { NewStudy } from "../studies/new/NewStudy";
import { StudyTable } from "../studies/StudyTable";
import { Failure, Loaded } from "../ui/Failure";
import { Meter, shareOf } from "../ui/Meter";
import { Note } from "../ui/Note";
import { PageHeading, Panel } from "../ui/Panel";
import { DeleteZone, SOURCES } from "./DeleteZone";
import { ZoneContents } from "./ZoneContents";

export function ZonePage() {
  const { zoneId } = useParams({ from: "/app/zones/$zoneId" });
  const query = useQuery(zoneQuery(zoneId));
  return (
    <Loaded query={query}>
      {(zone) => (
        <>
          <PageHeading
            title={zone.name}
            lead={[
              SOURCES[zone.source],
              zone.size_bytes && bytes(zone.size_bytes),
              dateTime(zone.created_at),
            ]
              .filter(Boolean)
              .join(" · ")}
            actions={<DeleteZone zone={zone} />}
          />
          {zone.state === "reading" && <Reading zone={zone} />}
          {zone.state === "refused" && zone.problem && (
            <Refused zone={zone} problem={zone.problem} />
          )}
          {zone.state === "ready" && zone.summary && (
            <>
              <Panel title="What was read">
                <ZoneContents summary={zone.summary} />
              </Panel>
              <NewStudy zoneId={zone.id} signedDenial={zone.summary.signed?.denial} />
              <EarlierStudies zoneId={zone.id} />
            </>
          )}
        </>
      )}
    </Loaded>
  );
}

const ARRIVING = { upload: "Receiving", sample: "Generating", public: "Fetching" };

function Reading({ zone }: { zone: Zone }) {
  return (
    <Panel>
      {zone.waiting ? (
        <Note tone="caution">
          {zone.waiting} <Link to="/workers">See the workers.</Link>
        </Note>
      ) : (
        <Meter
          label={`${zone.sha256 ? "Reading" : ARRIVING[zone.source]} the zone`}
          share={shareOf(zone.activity)}
        />
      )}
    </Panel>
  );
}

function Refused({ zone, problem }: { zone: Zone; problem: Problem }) {
  if (problem.code === "origin-needed") {
    return (
      <Panel
        title="Which zone is this?"
        lead="The file's names are relative, and it does not say what to."
      >
        <OriginForm zoneId={zone.id} />
      </Panel>
    );
  }
  const fetched = zone.source === "public" && !zone.sha256;
  return (
    <Panel>
      <Note tone="bad" title={fetched ? "This zone could not be fetched" : "This zone was refused"}>
        {problem.detail}
      </Note>
      <Text size="sm">
        <Link to="/">
          {fetched ? "Pick a built-in zone, which needs no network" : "Upload another file"}
        </Link>
      </Text>
      {zone.source === "upload" && zone.origin && (
        <OriginForm zoneId={zone.id} given={zone.origin} />
      )}
    </Panel>
  );
}

function OriginForm({ zoneId, given = "" }: { zoneId: string; given?: string }) {
  const queries = useQueryClient();
  const [origin, setOrigin] = useState(given);
  const params = { path: { zone_id: zoneId } };
  const read = useMutation({
    mutationFn: () =>
      result(
        api.POST("/api/v1/zones/{zone_id}/origin", { params, body: { origin: origin.trim() } }),
      ),
    onSuccess: (zone) => queries.setQueryData(zoneQuery(zoneId).queryKey, zone),
  });
  return (
    <>
      <Group
        component="form"
        align="flex-end"
        onSubmit={(event) => {
          event.preventDefault();
          read.mutate();
        }}
      >
        <TextInput
          label="Origin"
          placeholder="example.org"
          required
          withAsterisk={false}
          autoCapitalize="none"
          spellCheck={false}
          flex="0 1 20rem"
          value={origin}
          onChange={(event) => setOrigin(event.currentTarget.value)}
        />
        <Button type="submit" loading={read.isPending}>
          Read it again
        </Button>
      </Group>
      <Failure error={read.error} />
    </>
  );
}

function EarlierStudies({ zoneId }: { zoneId: string }) {
  const studies = useInfiniteQuery(studiesQuery(zoneId));
  return (
    Boolean(studies.data?.length) && (
      <Panel title="Studies of this zone">
        <StudyTable query={studies} />
      </Panel>
    )
  );
}
