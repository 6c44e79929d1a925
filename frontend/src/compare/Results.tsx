import { Text } from "@mantine/core";
import type { ReactNode } from "react";
import type { Figure, Report } from "../api/types";
import { bytes, figureText, percent, SECONDS } from "../format/numbers";
import { DENIALS, entries } from "../format/words";
import { OUTCOMES, QUESTIONS } from "../report/overview/answers";
import { AlgorithmName } from "../ui/AlgorithmName";
import { type Column, DataTable } from "../ui/DataTable";
import { Note } from "../ui/Note";
import { Tag } from "../ui/Tag";
import { Aside } from "../ui/Text";
import { resultOf, sameMachine, timeTrend } from "./differences";

type Result = NonNullable<ReturnType<typeof resultOf>>;
type Row = { algorithm: Report["algorithms"][number]; before: Result; after: Result };

function Moved({ from, to, children }: { from: string; to: string; children?: ReactNode }) {
  return (
    <>
      {from === to ? to : <strong>{to}</strong>}
      <Aside>{from === to ? "unchanged" : `was ${from}`}</Aside>
      {children}
    </>
  );
}

function figureColumn(
  title: string,
  figure: (result: Result) => Figure | null | undefined,
  format: (figure: Figure) => string,
  remark?: (before: Figure, after: Figure) => string | false,
): Column<Row> {
  const text = (each: Figure | null | undefined) =>
    each ? `${format(each)}, ${each.basis}` : "none";
  return {
    title,
    kind: "name",
    cell: (row) => {
      const [before, after] = [figure(row.before), figure(row.after)];
      if (!before && !after) return <Aside>in neither</Aside>;
      const said = before && after && remark?.(before, after);
      return (
        <Moved from={text(before)} to={text(after)}>
          {said && <Tag>{said}</Tag>}
        </Moved>
      );
    },
  };
}

function VerdictChange({ before: { verdict: before }, after: { verdict: after } }: Row) {
  return (
    <Moved from={OUTCOMES[before.outcome].label} to={OUTCOMES[after.outcome].label}>
      {entries(QUESTIONS)
        .filter(([question]) => before.questions[question] !== after.questions[question])
        .map(([question, { title }]) => (
          <Aside key={question}>
            {title} Now {after.questions[question]}, was {before.questions[question]}.
          </Aside>
        ))}
    </Moved>
  );
}

/** The results of the algorithms that both studies have. */
export function Results({ before, after }: { before: Report; after: Report }) {
  const rows = after.algorithms.flatMap((algorithm): Row[] => {
    const [was, now] = [resultOf(before, algorithm.id), resultOf(after, algorithm.id)];
    return was && now ? [{ algorithm, before: was, after: now }] : [];
  });
  const [first] = rows;
  if (!first) return <Text c="dimmed">No algorithm has results in both studies.</Text>;
  const [wasDenial, denial] = [first.before, first.after].map(
    ({ verdict }) => DENIALS[verdict.denial],
  );
  const bothTimed = before.machines.length > 0 && after.machines.length > 0;
  const comparable = sameMachine(before, after);
  const time = (title: string, field: "sign_seconds" | "verify_seconds") =>
    figureColumn(
      title,
      ({ cell }) => cell?.[field],
      (figure) => figureText(figure, SECONDS),
      (was, now) => comparable && timeTrend(was, now),
    );
  return (
    <>
      {wasDenial !== denial && (
        <Note>
          The earlier study is judged under {wasDenial}, and the later one under {denial}.
        </Note>
      )}
      {bothTimed && !comparable && (
        <Note tone="caution">
          The two were timed on different machines or CPU levels, so their times are shown but not
          compared.
        </Note>
      )}
      <DataTable
        label="Results"
        rows={rows}
        rowKey={({ algorithm }) => algorithm.id}
        columns={[
          { title: "Algorithm", cell: ({ algorithm }) => <AlgorithmName algorithm={algorithm} /> },
          { title: "Verdict", kind: "name", cell: (row) => <VerdictChange {...row} /> },
          figureColumn(
            "Queries over TCP",
            ({ tcpShare }) => tcpShare,
            ({ value }) => percent(value),
          ),
          figureColumn(
            "Zone size",
            ({ cell }) => cell?.text_bytes,
            ({ value }) => bytes(value),
          ),
          time("Signing", "sign_seconds"),
          time("Validation", "verify_seconds"),
        ]}
      />
    </>
  );
}
