import { Button, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Link, useParams } from "@tanstack/react-router";
import { useEffect } from "react";
import { api, result } from "../api/client";
import { isGone } from "../api/problems";
import { studiesQuery, zoneQuery } from "../api/queries";
import type { Schemas, Zone } from "../api/types";
import { ofZone } from "../api/zones";
import { bytes, dateTime } from "../format/numbers";
import { DetailsDialog } from "../lists/DetailsDialog";
import { Labels } from "../lists/ListFilter";
import { Gone } from "../shell/ErrorPages";
import { heldCaptures } from "../shell/remembered";
import { forgetPaste } from "../start/paste";
import { NewStudy } from "../studies/new/NewStudy";
import { StudyTable } from "../studies/StudyTable";
import { Disclosure } from "../ui/Disclosure";
import { Loaded } from "../ui/Failure";
import { Meter, shareOf } from "../ui/Meter";
import { Note } from "../ui/Note";
import { PageHeading, Panel } from "../ui/Panel";
import { DeleteZone } from "./DeleteZone";
import { OriginForm } from "./OriginForm";
import { Refused } from "./Refused";
import { SOURCES } from "./states";
import { ZoneContents } from "./ZoneContents";

export function ZonePage() {
  const { zoneId } = useParams({ from: "/app/zones/$zoneId" });
  const query = useQuery(zoneQuery(zoneId));
  if (isGone(query.error)) return <Gone what="zone" list="/zones" />;
  return (
    <Loaded query={query}>
      {(zone) => (
        <>
          <Heading zone={zone} />
          {zone.note && <Note>{zone.note}</Note>}
          {zone.state === "reading" && <Reading zone={zone} />}
          {zone.state === "refused" && zone.problem && (
            <Refused zone={zone} problem={zone.problem} />
          )}
          {zone.state !== "ready" && heldCaptures.has(zone.id) && (
            <Note>
              Your capture will be uploaded once the zone has been read. Keep this tab open.
            </Note>
          )}
          {zone.state === "ready" && zone.summary && <Ready zone={zone} summary={zone.summary} />}
        </>
      )}
    </Loaded>
  );
}

function Heading({ zone }: { zone: Zone }) {
  const [renaming, rename] = useDisclosure();
  const size = zone.size_bytes && bytes(zone.size_bytes);
  return (
    <>
      <PageHeading
        title={zone.name}
        lead={
          <>
            {[SOURCES[zone.source], size, dateTime(zone.created_at)].filter(Boolean).join(" · ")}{" "}
            <Labels labels={zone.labels} list="/zones" />
          </>
        }
        actions={
          <>
            <Button variant="default" onClick={rename.open}>
              Rename or label
            </Button>
            <DeleteZone zone={zone} />
          </>
        }
      />
      <DetailsDialog
        title="This zone's details"
        details={zone}
        noteHint="Only people who are signed in see it."
        save={(body) => result(api.PATCH("/api/v1/zones/{zone_id}", { ...ofZone(zone.id), body }))}
        opened={renaming}
        onClose={rename.close}
      />
    </>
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

function Ready({ zone, summary }: { zone: Zone; summary: Schemas["ZoneSummary"] }) {
  const studies = useInfiniteQuery(studiesQuery({ zone_id: zone.id }));
  useEffect(() => forgetPaste(zone.id), [zone.id]);
  return (
    <>
      <Panel title="What was read">
        <ZoneContents summary={summary} />
        {zone.source === "upload" && (
          <Disclosure summary="Correct the origin">
            <Stack gap="xs">
              <Text size="sm">
                The file can be read again under another name. Finished studies keep their results.
              </Text>
              <OriginForm zone={zone} />
            </Stack>
          </Disclosure>
        )}
      </Panel>
      <NewStudy zone={zone} />
      {(Boolean(studies.data?.length) || studies.isError) && (
        <Panel title="Studies of this zone">
          <StudyTable query={studies} />
        </Panel>
      )}
    </>
  );
}
