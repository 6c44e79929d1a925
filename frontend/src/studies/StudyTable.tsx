import { type UseInfiniteQueryResult, useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { api, result } from "../api/client";
import { algorithmsQuery, isActive } from "../api/queries";
import { ofStudy } from "../api/studies";
import type { Study } from "../api/types";
import { count, dateTime, plural } from "../format/numbers";
import { DENIALS, withWarning } from "../format/words";
import { Confirm } from "../ui/Confirm";
import { DataTable } from "../ui/DataTable";
import { LoadedList } from "../ui/Failure";
import { Tag, type Tone } from "../ui/Tag";
import { Aside } from "../ui/Text";

const TONES: Record<Study["state"], Tone> = {
  queued: "neutral",
  running: "info",
  done: "good",
  failed: "bad",
  cancelled: "caution",
};

/** More algorithms than this are counted, not named. */
const MOST_NAMED = 6;

export function StudyTable({ query }: { query: UseInfiniteQueryResult<Study[]> }) {
  const catalogue = useQuery(algorithmsQuery).data;
  const named = (id: string) => {
    const entry = catalogue?.find((each) => each.id === id);
    return entry ? withWarning(entry) : id;
  };
  return (
    <LoadedList query={query} empty={<Link to="/">No study yet. Start one.</Link>}>
      {(rows) => (
        <DataTable
          label="Studies"
          rows={rows}
          rowKey={({ id }) => id}
          columns={[
            {
              title: "Study",
              cell: (study) => (
                <>
                  <Link to="/studies/$studyId" params={{ studyId: study.id }}>
                    {study.zone_name}
                  </Link>
                  <Aside>{dateTime(study.created_at)}</Aside>
                </>
              ),
            },
            {
              title: "State",
              kind: "word",
              cell: ({ state, progress }) => (
                <>
                  <Tag tone={TONES[state]}>{state}</Tag>
                  {isActive({ state }) && (
                    <Aside>
                      {count(progress.done)} of {count(progress.total)}
                    </Aside>
                  )}
                </>
              ),
            },
            {
              title: "Compares",
              kind: "prose",
              cell: ({ options: { algorithms, denials, cpu_levels, rounds, lab } }) => (
                <>
                  {algorithms.length > MOST_NAMED
                    ? plural(algorithms.length, "algorithm")
                    : algorithms.map(named).join(", ")}
                  <Aside>
                    {denials.map((denial) => DENIALS[denial]).join(", ")} · {cpu_levels.join(", ")}{" "}
                    · {plural(rounds, "round")}
                    {lab && " · lab"}
                  </Aside>
                </>
              ),
            },
            { title: "", cell: (study) => <DeleteStudy study={study} compact /> },
          ]}
        />
      )}
    </LoadedList>
  );
}

export function DeleteStudy({ study, compact }: { study: Study; compact?: boolean }) {
  const navigate = useNavigate();
  return (
    <Confirm
      compact={compact}
      verb="Delete"
      subject={`the study of ${study.zone_name}`}
      consequence="Its results and its links go with it; the zone stays. This cannot be undone."
      action={async () => {
        await result(api.DELETE("/api/v1/studies/{study_id}", ofStudy(study.id)));
        if (!compact) await navigate({ to: "/studies", replace: true });
      }}
    />
  );
}
