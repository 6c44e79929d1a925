import { Menu, Modal } from "@mantine/core";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { isGone } from "../api/problems";
import { stringifySearch } from "../shell/search";
import { Failure } from "../ui/Failure";
import { ButtonMenu } from "./ButtonMenu";
import { saveFile } from "./files";
import { PrintItem } from "./PrintItem";
import type { Source } from "./scope";
import { useChange } from "./useReport";
import { type View, whatIfsOf } from "./view";

type Export = { label: string; extension: string; path: string; names?: "true" };

const HTML = { label: "One HTML file, to send on", extension: "html", path: "/report.html" };
const JSON_FILE = { label: "JSON, the whole report", extension: "json" };

const WITHOUT_NAMES: Export[] = [
  HTML,
  { label: "Markdown summary", extension: "md", path: "/report.md" },
  { label: "CSV, for a spreadsheet", extension: "csv", path: "/report.csv" },
];

const FOR_OWNER: Export[] = [
  { ...JSON_FILE, path: "/report" },
  { ...HTML, label: "One HTML file, with names", names: "true" },
];

type Props = { source: Source; view: View; children?: ReactNode };

/** Downloads of the report under the what-ifs on the screen. `children` are items that hold names. */
export function ExportMenu({ source, view, children }: Props) {
  const queries = useQueryClient();
  const change = useChange();
  const guest = "token" in source;
  const base = guest
    ? `/api/v1/shared/${encodeURIComponent(source.token)}`
    : `/api/v1/studies/${encodeURIComponent(source.study_id)}`;
  const save = useMutation({
    mutationFn: ({ path, extension, names }: Export) =>
      saveFile(
        base + path + stringifySearch({ ...whatIfsOf(view), names }),
        `pqzone-report.${extension}`,
      ),
    // The page itself then finds that its link was revoked, or its study deleted.
    onError: (error) => isGone(error) && void queries.invalidateQueries(),
  });
  const item = (file: Export) => (
    <Menu.Item key={file.label} onClick={() => save.mutate(file)}>
      {file.label}
    </Menu.Item>
  );
  return (
    <>
      <ButtonMenu label="Export" loading={save.isPending}>
        <Menu.Label>Without names from inside the zone</Menu.Label>
        {WITHOUT_NAMES.map(item)}
        {guest && item({ ...JSON_FILE, path: "" })}
        <PrintItem change={change} />
        {guest ? (
          <PrintItem change={change} full />
        ) : (
          <>
            <Menu.Divider />
            <Menu.Label>With names from inside the zone</Menu.Label>
            {FOR_OWNER.map(item)}
            <PrintItem change={change} full />
            {children}
          </>
        )}
      </ButtonMenu>
      <Modal opened={save.isError} onClose={save.reset} title="The export failed">
        <Failure error={save.error} retry={() => save.variables && save.mutate(save.variables)} />
      </Modal>
    </>
  );
}
