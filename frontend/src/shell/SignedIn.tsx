import { Button } from "@mantine/core";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Link, Outlet } from "@tanstack/react-router";
import { useEffect, useState } from "react";
import { api, result } from "../api/client";
import { sessionQuery } from "../api/queries";
import { useAction } from "../api/useAction";
import { Failure, Loading } from "../ui/Failure";
import { Frame } from "./Frame";
import { forgetAll, rememberFor } from "./remembered";
import { SignIn } from "./SignInPage";

/** Drops all that was fetched whenever the token changes. Returns true once that has been done. */
function useFreshStart(tokenId: string | undefined): boolean {
  const queries = useQueryClient();
  const [cleanFor, setCleanFor] = useState<string>();
  useEffect(() => {
    queries.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== "session" });
    queries.getMutationCache().clear();
    if (tokenId) rememberFor(tokenId);
    setCleanFor(tokenId);
  }, [tokenId, queries]);
  return cleanFor === tokenId;
}

/** The frame of every page that needs a token, or the sign-in form in its stead. */
export function SignedIn() {
  const { data: session, error, refetch } = useQuery(sessionQuery);
  const clean = useFreshStart(session?.id);
  const signOut = useAction({
    mutationFn: () => result(api.DELETE("/api/v1/session")),
    onSuccess: () => {
      forgetAll();
      // Loading the page anew also stops any upload that is still under way.
      location.assign("/");
    },
  });
  if (session === null) return <SignIn />;
  if (!session || !clean) {
    return <Frame>{error ? <Failure error={error} retry={refetch} /> : <Loading />}</Frame>;
  }
  return (
    <Frame
      navigation={
        <>
          <Link to="/">New study</Link>
          <Link to="/studies">Studies</Link>
          <Link to="/zones">Zones</Link>
          <Link to="/fleet">Fleet</Link>
          <Link to="/algorithms">Algorithms</Link>
          <Link to="/workers">Workers</Link>
          <Link to="/shares">Links</Link>
          {session.role === "admin" && <Link to="/tokens">Tokens</Link>}
          <a href="/docs">API</a>
        </>
      }
      account={
        <Button variant="default" size="xs" onClick={() => signOut.run()}>
          Sign out
        </Button>
      }
    >
      <Failure error={signOut.error} retry={signOut.retry} />
      <Outlet />
    </Frame>
  );
}
