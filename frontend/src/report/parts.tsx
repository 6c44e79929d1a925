import { Button, Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Figure, Fit, Report, Schemas } from "../api/types";
import { count, figureText, percent, type Scale, withInterval } from "../format/numbers";
import { DENIALS, FITS } from "../format/words";
import { AlgorithmName } from "../ui/AlgorithmName";
import type { Basis } from "../ui/Basis";
import type { Column } from "../ui/DataTable";
import { Disclosure } from "../ui/Disclosure";
import { Note } from "../ui/Note";
import { Panel } from "../ui/Panel";
import { Tag, type Tone } from "../ui/Tag";
import { Aside, Bullets } from "../ui/Text";
import classes from "./report.module.css";
import { type Scope, useScope } from "./scope";
import { SECTIONS, type SectionId, tabOf } from "./tabs";
import type { View } from "./view";
import type { WhatIfName } from "./whatIfs/table";
import { asView, valueIn } from "./whatIfs/values";

type SectionProps = {
  id: SectionId;
  lead?: ReactNode;
  assumptions?: keyof Report["assumptions"];
  children: ReactNode;
};

export function Section({ id, lead, assumptions, children }: SectionProps) {
  const assumed = useScope().report.assumptions;
  return (
    <Panel id={id} title={SECTIONS[id]} lead={lead}>
      {children}
      {assumptions && assumed[assumptions].length > 0 && (
        <Disclosure summary="Assumptions" name={`Assumptions of “${SECTIONS[id]}”`} printed>
          <Bullets items={assumed[assumptions]} />
        </Disclosure>
      )}
    </Panel>
  );
}

/** `also` is a change to the view that the section needs. */
type LinkProps = { id: SectionId; name?: string; also?: View; children: ReactNode };

/** Opens the tab that holds a section, and goes to the section. */
export function SectionLink({ id, name, also, children }: LinkProps) {
  const { change } = useScope();
  return (
    <a
      href={`#${id}`}
      className="screen-only"
      aria-label={name}
      onClick={(event) => {
        event.preventDefault();
        change({ ...also, tab: tabOf(id) }, { anchor: id });
        // This covers a second click, which leaves the anchor as it is.
        document.getElementById(id)?.scrollIntoView();
      }}
    >
      {children}
    </a>
  );
}

type ApplyProps = { choice: Schemas["Pick" | "Remedy"]; name: string; children: ReactNode };

/** Lays a pick's or a remedy's what-ifs over the view. It is left out if they are in force. */
export function Apply({ choice, name, children }: ApplyProps) {
  const { report, source, change } = useScope();
  const patch = asView(choice.apply);
  const inForce = Object.entries(patch).every(
    ([whatIf, value]) => valueIn(report, whatIf as WhatIfName) === value,
  );
  if (!source || inForce) return null;
  return (
    <Button
      variant="light"
      size="compact-xs"
      className="screen-only"
      aria-label={name}
      onClick={() => change({ ...patch, algorithms: undefined })}
    >
      {children}
    </Button>
  );
}

/** The settings that every figure in view depends on, as a phrase. */
export function describeSetting({ report, denial, cpuLevel }: Scope): string {
  const { udp_size, cookies } = report.what_if;
  const limit = `UDP limit ${count(udp_size)} bytes${cookies ? " with cookies" : ""}`;
  return `${DENIALS[denial]}, CPU level ${cpuLevel}, ${limit}`;
}

/** Replaces a chart or a table that has no numbers to show. */
export function NoResults() {
  const { finished } = useScope().report.progress;
  return (
    <Text size="sm" c="dimmed">
      {finished ? "This study has no results for this part." : "Waiting for the first results…"}
    </Text>
  );
}

/** An algorithm of the report, with its successor if a newer parameter set has replaced it. */
export function Named({ id }: { id: string }) {
  const { report, algorithm } = useScope();
  const entry = algorithm(id);
  const successor =
    entry?.successor && (report.offers.algorithms[entry.successor] ?? entry.successor);
  const warning = [entry?.warning, successor && `Replaced by ${successor}`]
    .filter(Boolean)
    .join(". ");
  return <AlgorithmName algorithm={{ id, label: entry?.label ?? id, warning }} />;
}

/** An algorithm beside a time, which depends on the library that it ran in. */
export function Timed({ id }: { id: string }) {
  const entry = useScope().algorithm(id);
  return (
    <>
      <Named id={id} />
      {entry?.runnable && entry.library_label && (
        <div className={classes.library}>
          <Aside>in {entry.library_label}</Aside>
        </div>
      )}
    </>
  );
}

export const TIMED_COLUMN: Column<{ algorithm: string }> = {
  title: "Algorithm",
  cell: (row) => <Timed id={row.algorithm} />,
};

export const ALGORITHM_COLUMN: Column<{ algorithm: string }> = {
  title: "Algorithm",
  cell: (row) => <Named id={row.algorithm} />,
};

export const MISSING = "–";

type FigureProps = { figure: Figure | null; scale: Scale; labelled?: boolean };

/** Shows a figure with its interval below it. `labelled` adds the figure's basis. */
function Value({ figure, scale, labelled = true }: FigureProps) {
  if (!figure) return MISSING;
  const { value, interval } = withInterval(figure, scale);
  const detail = [interval, labelled && figure.basis].filter(Boolean).join(", ");
  return (
    <>
      {value}
      {detail && <Aside>{detail}</Aside>}
    </>
  );
}

export function describe(figure: Figure, scale: Scale): string {
  return `${figureText(figure, scale)}, ${figure.basis}`;
}

export function basesOf(items: readonly ({ basis: Basis } | null | undefined)[]): Basis[] {
  return [...new Set(items.flatMap((item) => item?.basis ?? []))];
}

/** A column of figures. Their basis is said once, in the head, when they all share it. */
export function figureColumn<Row>(
  title: string,
  rows: readonly Row[],
  figure: (row: Row) => Figure | null,
  scale: Scale,
): Column<Row> {
  const bases = basesOf(rows.map(figure));
  return {
    title,
    unit: bases.length === 1 ? bases[0] : undefined,
    cell: (row) => <Value figure={figure(row)} scale={scale} labelled={bases.length > 1} />,
  };
}

/** A column of shares from 0 to 1, with their basis said as in `figureColumn`. */
export function shareColumn<Row>(
  title: string,
  rows: readonly Row[],
  share: (row: Row) => Pick<Figure, "value" | "basis">,
): Column<Row> {
  const bases = basesOf(rows.map(share));
  return {
    title,
    unit: bases.length === 1 ? bases[0] : undefined,
    cell: (row) => (
      <>
        {percent(share(row).value)}
        {bases.length > 1 && <Aside>{share(row).basis}</Aside>}
      </>
    ),
  };
}

/** The report has one "today". This is its name in every chart and table. */
export function todayLabel({ source, label, denial }: Schemas["Today"]): string {
  return `Today${source === "assumed" ? " (assumed)" : ""}: ${label}, ${DENIALS[denial]}`;
}

type Reasoned = { algorithm: string; reason: string | null };

/** Why a result is missing. A guest is not told how to install what the machine lacks. */
function reasonFor({ algorithm, reason }: Reasoned, scope: Scope): string | null {
  const aboutInstalling = reason && reason === scope.algorithm(algorithm)?.reason;
  return aboutInstalling && !scope.studyId ? "It was sized, but not timed." : reason;
}

function Reason({ row }: { row: Reasoned }) {
  return <Aside>{reasonFor(row, useScope())}</Aside>;
}

/** Says why these rows' figures are missing. The column is left out when none is missing. */
export function reasonColumn<Row extends Reasoned>(rows: readonly Row[]): Column<Row> | false {
  const cell = (row: Row) => rows.includes(row) && row.reason && <Reason row={row} />;
  return rows.some((row) => row.reason) && { title: "Note", kind: "prose", cell };
}

type ReasonsProps = { title: string; rows: readonly Reasoned[] };

/** Lists why algorithms have no result, since a chart has room for only a word or two. */
export function Reasons({ title, rows }: ReasonsProps) {
  const scope = useScope();
  const items = rows.flatMap((row) => {
    const [label, reason] = [scope.label(row.algorithm), reasonFor(row, scope)];
    if (!reason) return [];
    return reason.startsWith(label) ? reason : `${label}: ${reason}`;
  });
  return (
    items.length > 0 && (
      <Note title={title}>
        <Bullets items={items} />
      </Note>
    )
  );
}

const FIT_TONES: Record<Fit, Tone> = {
  whole: "good",
  trimmed: "info",
  tcp: "caution",
  unsendable: "bad",
};

export function FitTag({ fit }: { fit: Fit }) {
  return <Tag tone={FIT_TONES[fit]}>{FITS[fit]}</Tag>;
}
