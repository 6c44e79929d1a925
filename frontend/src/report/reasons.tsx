import type { Column } from "../ui/DataTable";
import { Note } from "../ui/Note";
import { Aside, Bullets } from "../ui/Text";
import { type Scope, useScope } from "./scope";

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
