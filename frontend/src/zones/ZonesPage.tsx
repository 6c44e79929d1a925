import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { zonesQuery } from "../api/queries";
import type { Zone } from "../api/types";
import { bytes, count, dateTime } from "../format/numbers";
import { type Column, DataTable } from "../ui/DataTable";
import { LoadedList } from "../ui/Failure";
import { PageHeading, Panel } from "../ui/Panel";
import { Tag, type Tone } from "../ui/Tag";
import { Aside } from "../ui/Text";
import { DeleteZone, SOURCES } from "./DeleteZone";

const TONES: Record<Zone["state"], Tone> = { reading: "info", ready: "good", refused: "bad" };

const COLUMNS: Column<Zone>[] = [
  {
    title: "Zone",
    cell: (zone) => (
      <>
        <Link to="/zones/$zoneId" params={{ zoneId: zone.id }}>
          {zone.name}
        </Link>
        <Aside>{SOURCES[zone.source]}</Aside>
      </>
    ),
  },
  { title: "State", kind: "word", cell: ({ state }) => <Tag tone={TONES[state]}>{state}</Tag> },
  { title: "Origin", kind: "word", cell: (zone) => zone.summary?.origin ?? zone.origin },
  { title: "Records", cell: ({ summary }) => summary && count(summary.records) },
  { title: "File", cell: ({ size_bytes }) => size_bytes !== null && bytes(size_bytes) },
  { title: "Added", cell: (zone) => dateTime(zone.created_at) },
  { title: "", cell: (zone) => <DeleteZone zone={zone} compact /> },
];

export function ZonesPage() {
  const zones = useInfiniteQuery(zonesQuery);
  return (
    <>
      <PageHeading
        title="Zones"
        lead={
          <>
            Open one to study it, or <Link to="/">add another</Link>.
          </>
        }
      />
      <Panel>
        <LoadedList query={zones} empty="No zone has been added yet.">
          {(rows) => (
            <DataTable label="Zones" rows={rows} rowKey={({ id }) => id} columns={COLUMNS} />
          )}
        </LoadedList>
      </Panel>
    </>
  );
}
