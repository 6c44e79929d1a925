import { Menu } from "@mantine/core";
import type { Change } from "./scope";

/** Prints the brief or the full report. The choice is kept in the URL, where the report reads it. */
export function PrintItem({ change, full }: { change: Change; full?: boolean }) {
  const choose = async () => {
    await change({ print: full ? "full" : undefined }, { replace: true });
    // The page has to show the choice before the browser lays it out for paper.
    requestAnimationFrame(() => setTimeout(print));
  };
  return (
    <Menu.Item onClick={choose}>
      {full ? "Print the full report" : "Print a two-page brief"}
    </Menu.Item>
  );
}
