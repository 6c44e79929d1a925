import { Button, Stack, TextInput } from "@mantine/core";
import { useQueryClient } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { api, problemOf, result } from "../api/client";
import { sessionQuery } from "../api/queries";
import { useAction } from "../api/useAction";
import { Failure } from "../ui/Failure";
import { Form } from "../ui/Form";
import { Note } from "../ui/Note";
import { PageHeading, Panel } from "../ui/Panel";
import { Frame } from "./Frame";

/** The API words these refusals for programs, in terms of headers and roles. */
const REFUSALS: Record<string, string> = {
  "sign-in-needed":
    "This token is not known here. Check that you copied all of it. If it was revoked, ask for a new one.",
  forbidden: "This token is a worker's, which cannot sign in. Ask for a user's token.",
};

/** Where the server sends a sign-in link that it did not accept. */
export function SignInPage() {
  const { failed } = useSearch({ from: "/sign-in" });
  const navigate = useNavigate();
  return (
    <SignIn linkFailed={Boolean(failed)} onSignedIn={() => navigate({ to: "/", replace: true })} />
  );
}

/** People paste the whole sign-in link, or a whole header, as often as the bare token. */
function tokenIn(text: string): string {
  return /(?:[?&]token=|Bearer\s+)([^&\s]+)/.exec(text)?.[1] ?? text.trim();
}

async function openSession(token: string) {
  if (!token) throw new Error("Paste a token first.");
  if (token.includes("pqzs_")) {
    throw new Error("That is a share link. Open it in the address bar: it needs no sign-in.");
  }
  if (!/^[ -~]+$/.test(token)) throw new Error("That is not a token. Copy it again, whole.");
  const headers = { Authorization: `Bearer ${token}` };
  return result(api.POST("/api/v1/session", { headers })).catch((error) => {
    const reworded = REFUSALS[problemOf(error)?.code ?? ""];
    throw reworded ? new Error(reworded) : error;
  });
}

type Props = { linkFailed?: boolean; onSignedIn?: () => void };

export function SignIn({ linkFailed, onSignedIn }: Props) {
  const queries = useQueryClient();
  const [text, setText] = useState("");
  const signIn = useAction({
    mutationFn: () => openSession(tokenIn(text)),
    onSuccess: (session) => {
      queries.setQueryData(sessionQuery.queryKey, session);
      onSignedIn?.();
    },
  });
  return (
    <Frame>
      <Stack maw="28rem" w="100%" mx="auto" mt="xl">
        <Panel>
          <PageHeading
            title="Sign in"
            lead={
              <>
                Open the link that <code>pqzone up</code> printed, or paste a token. Whoever runs
                this server can make one with <code>pqzone token create NAME</code>.
              </>
            }
          />
          {linkFailed && !signIn.error && (
            <Note tone="bad">That sign-in link is no longer valid. Use the newest one.</Note>
          )}
          <Form onSubmit={signIn.run}>
            <TextInput
              label="Token"
              type="password"
              autoComplete="current-password"
              value={text}
              onChange={(event) => setText(event.currentTarget.value)}
            />
            <Failure error={signIn.error} retry={signIn.retry} />
            <Button type="submit" loading={signIn.isPending}>
              Sign in
            </Button>
          </Form>
        </Panel>
      </Stack>
    </Frame>
  );
}
