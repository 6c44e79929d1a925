import { Button } from "@mantine/core";
import type { ErrorComponentProps } from "@tanstack/react-router";
import { Note } from "../ui/Note";
import { PageHeading } from "../ui/Panel";
import { Frame } from "./Frame";

export function NotFound() {
  return (
    <Frame>
      <PageHeading title="There is no such page" lead={<a href="/">Go to the start page</a>} />
    </Frame>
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
