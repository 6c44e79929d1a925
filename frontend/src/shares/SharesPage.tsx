import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { sharesQuery } from "../api/queries";
import { revokeShare } from "../api/studies";
import type { Schemas } from "../api/types";
import { dateTime } from "../format/numbers";
import { parseSearch } from "../shell/search";
import { Confirm } from "../ui/Confirm";
import { type Column, DataTable } from "../ui/DataTable";
import { LoadedList } from "../ui/Failure";
import { PageHeading, Panel } from "../ui/Panel";
import { Tag } from "../ui/Tag";
import { Aside } from "../ui/Text";

type Share = Schemas["Share"];

const COLUMNS: Column<Share>[] = [
  {
    title: "Report",
    cell: ({ study_id, view, zone_name, created_at }) => (
      <>
        <Link to="/studies/$studyId" params={{ studyId: study_id }} search={parseSearch(view)}>
          {zone_name}
        </Link>
        <Aside>Shared {dateTime(created_at)}</Aside>
      </>
    ),
  },
  {
    title: "State",
    kind: "word",
    cell: ({ state, expires_at }) => (
      <>
        <Tag tone={state === "active" ? "good" : "neutral"}>{state}</Tag>
        {state !== "revoked" && (
          <Aside>{expires_at ? `Until ${dateTime(expires_at)}` : "No expiry"}</Aside>
        )}
      </>
    ),
  },
  {
    title: "",
    cell: ({ id, state, zone_name }) =>
      state === "active" && (
        <Confirm
          compact
          verb="Revoke"
          subject={`the link to ${zone_name}`}
          consequence="Whoever has it can no longer open the report."
          action={() => revokeShare(id)}
        />
      ),
  },
];

export function SharesPage() {
  const shares = useInfiniteQuery(sharesQuery);
  return (
    <>
      <PageHeading
        title="Share links"
        lead="Each opens one report without signing in. A link's address is shown only when it is made; if it is lost, share the report again."
      />
      <Panel>
        <LoadedList query={shares} empty="No report has been shared. Open one and choose Share.">
          {(rows) => (
            <DataTable label="Share links" rows={rows} rowKey={({ id }) => id} columns={COLUMNS} />
          )}
        </LoadedList>
      </Panel>
    </>
  );
}
