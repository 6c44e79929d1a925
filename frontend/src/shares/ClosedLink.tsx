import { Frame } from "../shell/Frame";
import { PageHeading, Panel } from "../ui/Panel";

export function ClosedLink({ why }: { why: string }) {
  return (
    <Panel>
      <PageHeading title="This link does not open a report" lead={why} />
    </Panel>
  );
}

/** The page for an address under /s/ that does not have a link's form. */
export function MangledLinkPage() {
  return (
    <Frame>
      <ClosedLink why="Its address was cut short or changed on the way. Copy it again, whole, or ask its sender for a new one." />
    </Frame>
  );
}
