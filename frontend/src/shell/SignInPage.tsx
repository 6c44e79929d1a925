import { Button, Stack, TextInput } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { api, result } from "../api/client";
import { sessionQuery } from "../api/queries";
import { Failure } from "../ui/Failure";
import { Note } from "../ui/Note";
import { PageHeading, Panel } from "../ui/Panel";
import { Frame } from "./Frame";

/** Where the server sends a sign-in link that it did not accept. */
export function SignInPage() {
  const { failed } = useSearch({ from: "/sign-in" });
  const navigate = useNavigate();
  return (
    <SignIn linkFailed={Boolean(failed)} onSignedIn={() => navigate({ to: "/", replace: true })} />
  );
}

/** People paste the whole sign-in link as often as the token in it. */
function tokenIn(text: string): string {
  return /[?&]token=([^&\s]+)/.exec(text)?.[1] ?? text.trim();
}

type Props = { linkFailed?: boolean; onSignedIn?: () => void };

export function SignIn({ linkFailed, onSignedIn }: Props) {
  const queries = useQueryClient();
  const [text, setText] = useState("");
  const signIn = useMutation({
    mutationFn: async (token: string) => {
      if (!/^[ -~]+$/.test(token)) throw new Error("That is not a token. Copy it again, whole.");
      return result(api.POST("/api/v1/session", { headers: { Authorization: `Bearer ${token}` } }));
    },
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
                this server can make one with <code>pqzone token</code>.
              </>
            }
          />
          {linkFailed && signIn.isIdle && (
            <Note tone="bad">That sign-in link is no longer valid. Use the newest one.</Note>
          )}
          <Stack
            component="form"
            onSubmit={(event) => {
              event.preventDefault();
              signIn.mutate(tokenIn(text));
            }}
          >
            <TextInput
              label="Token"
              type="password"
              autoComplete="current-password"
              required
              withAsterisk={false}
              value={text}
              onChange={(event) => setText(event.currentTarget.value)}
            />
            <Failure error={signIn.error} />
            <Button type="submit" loading={signIn.isPending}>
              Sign in
            </Button>
          </Stack>
        </Panel>
      </Stack>
    </Frame>
  );
}
