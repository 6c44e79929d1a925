import { Button } from "@mantine/core";
import { type ErrorComponentProps, Link } from "@tanstack/react-router";
import { MangledLinkPage } from "../shares/ClosedLink";
import { Note } from "../ui/Note";
import { PageHeading } from "../ui/Panel";
import { Frame } from "./Frame";

export function NotFound() {
  if (/^\/s(\/|$)/.test(location.pathname)) return <MangledLinkPage />;
  return (
    <Frame>
      <PageHeading title="There is no such page" lead={<a href="/">Go to the start page</a>} />
    </Frame>
  );
}

/** Stands where the page of a zone or a study would be, if it had not been deleted. */
export function Gone({ what, list }: { what: string; list: "/zones" | "/studies" }) {
  return (
    <div role="alert">
      <PageHeading
        title={`There is no such ${what}`}
        lead={
          <>
            It may have been deleted. <Link to={list}>See those that there are.</Link>
          </>
        }
      />
    </div>
  );
}

export function Crashed({ error }: ErrorComponentProps) {
  return (
    <Note tone="bad" title="This page could not be shown">
      <p>
        If pqzone has just been upgraded, reloading will help. The browser said:{" "}
        <code>{String(error)}</code>
      </p>
      <Button onClick={() => location.reload()}>Reload</Button>
    </Note>
  );
}
