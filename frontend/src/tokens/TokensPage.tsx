import { Button, Group, NativeSelect, TextInput } from "@mantine/core";
import { useInfiniteQuery, useMutation, useQuery, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, result } from "../api/client";
import { sessionQuery, tokensQuery } from "../api/queries";
import type { Schemas } from "../api/types";
import { dateTime } from "../format/numbers";
import { entries } from "../format/words";
import { Confirm } from "../ui/Confirm";
import { Copyable } from "../ui/Copyable";
import { DataTable } from "../ui/DataTable";
import { Failure, LoadedList } from "../ui/Failure";
import { Note } from "../ui/Note";
import { PageHeading, Panel } from "../ui/Panel";
import { Tag } from "../ui/Tag";

type Token = Schemas["Token"];

const ROLES: Record<Token["role"], string> = {
  user: "user: all zones and studies",
  admin: "admin: also manages tokens",
  worker: "worker: runs tasks, reads no report",
};

export function TokensPage() {
  const tokens = useInfiniteQuery(tokensQuery);
  const own = useQuery(sessionQuery).data?.id;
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
      <NewToken />
      <Panel>
        <LoadedList query={tokens} empty="There are no tokens.">
          {(rows) => (
            <DataTable
              label="Tokens"
              rows={rows}
              rowKey={(token) => token.id}
              columns={[
                {
                  title: "Name",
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
                { title: "", cell: (token) => <Revoke token={token} own={token.id === own} /> },
              ]}
            />
          )}
        </LoadedList>
      </Panel>
    </>
  );
}

function Revoke({ token, own }: { token: Token; own: boolean }) {
  const params = { path: { token_id: token.id } };
  return (
    <Confirm
      compact
      verb="Revoke"
      subject={`the token ${token.name}`}
      consequence={`Whoever uses it is signed out at once${own ? ", and that includes you" : ""}.`}
      action={() => result(api.DELETE("/api/v1/tokens/{token_id}", { params }))}
    />
  );
}

function NewToken() {
  const queries = useQueryClient();
  const [name, setName] = useState("");
  const [role, setRole] = useState<Token["role"]>("user");
  const create = useMutation({
    mutationFn: () => result(api.POST("/api/v1/tokens", { body: { name, role } })),
    onSuccess: () => {
      setName("");
      return queries.invalidateQueries(tokensQuery);
    },
  });
  return (
    <Panel title="New token">
      <Group
        component="form"
        align="flex-end"
        onSubmit={(event) => {
          event.preventDefault();
          create.mutate();
        }}
      >
        <TextInput
          label="Name"
          placeholder="Who or what will use it"
          required
          withAsterisk={false}
          flex="1 1 14rem"
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <NativeSelect
          label="Role"
          value={role}
          data={entries(ROLES).map(([value, label]) => ({ value, label }))}
          onChange={(event) => setRole(event.currentTarget.value as Token["role"])}
        />
        <Button type="submit" loading={create.isPending}>
          Make a token
        </Button>
      </Group>
      <Failure error={create.error} />
      {create.data && (
        <Note tone="good" title="Copy it now: it is shown only this once">
          <Copyable label="The new token" value={create.data.token} />
        </Note>
      )}
    </Panel>
  );
}
