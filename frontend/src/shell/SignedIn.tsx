import { Button } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, Outlet } from "@tanstack/react-router";
import { api, result } from "../api/client";
import { sessionQuery } from "../api/queries";
import { Failure, Loading } from "../ui/Failure";
import { Frame } from "./Frame";
import { SignIn } from "./SignInPage";

export function SignedIn() {
  const { data: session, error } = useQuery(sessionQuery);
  const signOut = useMutation({
    mutationFn: () => result(api.DELETE("/api/v1/session")),
    // A fresh page forgets all that this one had fetched.
    onSuccess: () => location.assign("/"),
  });
  if (session === null) return <SignIn />;
  if (!session) return <Frame>{error ? <Failure error={error} /> : <Loading />}</Frame>;
  return (
    <Frame
      navigation={
        <>
          <Link to="/">New study</Link>
          <Link to="/studies">Studies</Link>
          <Link to="/zones">Zones</Link>
          <Link to="/algorithms">Algorithms</Link>
          <Link to="/workers">Workers</Link>
          <Link to="/shares">Links</Link>
          {session.role === "admin" && <Link to="/tokens">Tokens</Link>}
          <a href="/docs">API</a>
        </>
      }
      account={
        <Button variant="default" size="xs" onClick={() => signOut.mutate()}>
          Sign out
        </Button>
      }
    >
      <Failure error={signOut.error} />
      <Outlet />
    </Frame>
  );
}
