import { useQuery } from "@tanstack/react-query";
import { sessionQuery, tokensQuery } from "../api/queries";
import type { Token } from "../api/types";
import { dateTime } from "../format/numbers";
import { DataTable } from "../ui/DataTable";
import { Loaded } from "../ui/Failure";
import { Note } from "../ui/Note";
import { PageHeading, Panel } from "../ui/Panel";
import { Tag } from "../ui/Tag";
import { NewToken } from "./NewToken";
import { RevokeToken } from "./RevokeToken";

export function TokensPage() {
  const session = useQuery(sessionQuery).data;
  const admin = session?.role === "admin";
  const tokens = useQuery({ ...tokensQuery, enabled: admin });
  return (
    <>
      <PageHeading
        title="Tokens"
        lead={
          <>
            People sign in with a token. Scripts and workers send one as{" "}
            <code>Authorization: Bearer</code>.
          </>
        }
      />
      {admin ? (
        <>
          <NewToken tokens={tokens.data ?? []} />
          <Panel>
            <Loaded query={tokens}>{(all) => <TokenTable all={all} own={session.id} />}</Loaded>
          </Panel>
        </>
      ) : (
        <Note>Only an admin can see and make tokens, and you signed in as a user.</Note>
      )}
    </>
  );
}

function TokenTable({ all, own }: { all: Token[]; own: string }) {
  return (
    <DataTable
      label="Tokens"
      rows={all}
      rowKey={(token) => token.id}
      columns={[
        {
          title: "Name",
          kind: "name",
          cell: (token) => (
            <>
              {token.name} {token.id === own && <Tag tone="info">yours</Tag>}
            </>
          ),
        },
        { title: "Role", kind: "word", cell: (token) => token.role },
        { title: "Made", kind: "word", cell: (token) => dateTime(token.created_at) },
        {
          title: "Last used",
          kind: "word",
          cell: ({ last_used_at }) => (last_used_at ? dateTime(last_used_at) : "never"),
        },
        { title: "", cell: (token) => <RevokeToken token={token} own={token.id === own} /> },
      ]}
    />
  );
}
