import { Button, Menu } from "@mantine/core";
import { IconChevronDown } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { stringifySearch } from "../shell/search";
import type { Source } from "./scope";
import { type View, whatIfsOf } from "./view";

type Props = { source: Source; view: View; children?: ReactNode };

/** Downloads of the report under the reader's what-ifs. */
export function ExportMenu({ source, view, children }: Props) {
  const base =
    "token" in source
      ? `/api/v1/shared/${encodeURIComponent(source.token)}`
      : `/api/v1/studies/${encodeURIComponent(source.study_id)}`;
  const files = [
    ["JSON, the whole report", "token" in source ? base : `${base}/report`, "json"],
    ["CSV, for a spreadsheet", `${base}/report.csv`, "csv"],
    ["Markdown summary", `${base}/report.md`, "md"],
  ];
  return (
    <Menu
      position="bottom-end"
      shadow="md"
      withinPortal={false}
      withInitialFocusPlaceholder={false}
    >
      <Menu.Target>
        <Button variant="default" rightSection={<IconChevronDown size={14} aria-hidden />}>
          Export
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {files.map(([label, path, extension]) => (
          <Menu.Item
            key={extension}
            component="a"
            href={path + stringifySearch(whatIfsOf(view))}
            download={`pqzone-report.${extension}`}
          >
            {label}
          </Menu.Item>
        ))}
        {/* After React's own event, so that the page can lay itself out for paper first. */}
        <Menu.Item onClick={() => setTimeout(print)}>Print or save as PDF</Menu.Item>
        {children}
      </Menu.Dropdown>
    </Menu>
  );
}
