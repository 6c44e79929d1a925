import { Button, NativeSelect, TextInput } from "@mantine/core";
import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, result } from "../api/client";
import { tokensQuery } from "../api/queries";
import type { Token } from "../api/types";
import { useAction } from "../api/useAction";
import { entries } from "../format/words";
import { Copyable } from "../ui/Copyable";
import { Failure } from "../ui/Failure";
import { Form } from "../ui/Form";
import { Note } from "../ui/Note";
import { Panel } from "../ui/Panel";

const LABELS = { name: "Name", role: "Role" };

const ROLES: Record<Token["role"], string> = {
  user: "user: all zones and studies",
  admin: "admin: also manages tokens",
  worker: "worker: runs tasks, reads no report",
};

/** `tokens` are those that exist, so that a new secret leaves the screen once it is revoked. */
export function NewToken({ tokens }: { tokens: Token[] }) {
  const queries = useQueryClient();
  const [name, setName] = useState("");
  const [role, setRole] = useState<Token["role"]>("user");
  // Kept apart from the request, so that a later refusal does not hide a secret not yet copied.
  const [made, setMade] = useState<{ id: string; name: string; token: string }>();
  const create = useAction({
    mutationFn: async () => {
      if (!name.trim()) throw new Error("Give the token a name, so that you can tell it apart.");
      return result(api.POST("/api/v1/tokens", { body: { name: name.trim(), role } }));
    },
    onSuccess: (token) => {
      setName("");
      setMade(token);
      queries.setQueryData(tokensQuery.queryKey, (old = []) => [token, ...old]);
      // A new admin changes what revoking the others would mean.
      void queries.invalidateQueries(tokensQuery);
    },
  });
  return (
    <Panel title="New token">
      <Form inline onSubmit={create.run}>
        <TextInput
          label={LABELS.name}
          placeholder="Who or what will use it"
          flex="1 1 14rem"
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <NativeSelect
          label={LABELS.role}
          value={role}
          data={entries(ROLES).map(([value, label]) => ({ value, label }))}
          onChange={(event) => setRole(event.currentTarget.value as Token["role"])}
        />
        <Button type="submit" loading={create.isPending}>
          Make a token
        </Button>
      </Form>
      <Failure error={create.error} retry={create.retry} labels={LABELS} />
      {made && tokens.some(({ id }) => id === made.id) && (
        <Note tone="good" title={`Copy the token “${made.name}” now: it is shown only this once`}>
          <Copyable label="The new token" value={made.token} />
        </Note>
      )}
    </Panel>
  );
}
