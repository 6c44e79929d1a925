import { NativeSelect, Stack, Text } from "@mantine/core";
import { skipToken, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import { api, result } from "../api/client";
import { isGone } from "../api/problems";
import { isActive, studiesQuery, studyQuery } from "../api/queries";
import { ofStudy, studyName } from "../api/studies";
import type { Report, Study } from "../api/types";
import { dateTime } from "../format/numbers";
import { useSearchChange } from "../shell/useSearchChange";
import { conditionOf } from "../studies/condition";
import { DataTable } from "../ui/DataTable";
import { Failure, Loading } from "../ui/Failure";
import { Note } from "../ui/Note";
import { Columns, PageHeading, Panel } from "../ui/Panel";
import {
  adviceDifferences,
  type Difference,
  planDifferences,
  zoneDifferences,
} from "./differences";
import { Results } from "./Results";

const SIDES = { before: "Before", after: "After" };

/** One of the two studies, by the id in the URL, with its report under the default what-ifs. */
function useSide(side: keyof typeof SIDES) {
  const id = useSearch({ from: "/app/compare" })[side];
  const study = useQuery({ ...studyQuery(id ?? ""), enabled: Boolean(id) });
  const found = study.error ? undefined : study.data;
  const report = useQuery({
    queryKey: ["report", "plain", id, found?.revision],
    queryFn: found?.has_report
      ? () => result(api.GET("/api/v1/studies/{study_id}/report", ofStudy(found.id)))
      : skipToken,
  });
  return {
    side,
    study: found,
    report: report.data,
    loading: study.isLoading || report.isLoading,
    error: study.error ?? report.error,
    retry: study.error ? study.refetch : report.refetch,
  };
}

export function ComparePage() {
  const studies = useInfiniteQuery(studiesQuery({}));
  const [before, after] = [useSide("before"), useSide("after")];
  return (
    <>
      <PageHeading
        title="Compare two studies"
        lead="What changed in the zone, in the plan and in the results, under the default what-ifs."
      />
      <Panel>
        <Failure error={studies.error} retry={studies.refetch} />
        <Columns least="24rem">
          {[before, after].map((side) => (
            <Chooser key={side.side} {...side} newest={studies.data ?? []} />
          ))}
        </Columns>
        <Text size="sm" c="dimmed">
          The menus hold the newest studies. For older ones, tick two under{" "}
          <Link to="/studies">Studies</Link>.
        </Text>
      </Panel>
      {(before.loading || after.loading) && <Loading />}
      {before.report && after.report && <Changes before={before.report} after={after.report} />}
    </>
  );
}

function Chooser({
  side,
  study,
  error,
  retry,
  newest,
}: ReturnType<typeof useSide> & { newest: Study[] }) {
  const change = useSearchChange();
  const listed = study && !newest.some(({ id }) => id === study.id) ? [study, ...newest] : newest;
  const options = listed.map((each) => ({
    value: each.id,
    label: `${studyName(each)}, ${dateTime(each.created_at)}, ${conditionOf(each).word}`,
  }));
  const choose = (id: string) => change({ [side]: id || undefined });
  return (
    <Stack gap="xs">
      <NativeSelect
        label={SIDES[side]}
        value={study?.id ?? ""}
        data={[{ value: "", label: "Choose a study" }, ...options]}
        onChange={(event) => choose(event.currentTarget.value)}
      />
      {isGone(error) ? (
        <Note tone="caution">That study no longer exists. Choose another.</Note>
      ) : (
        <Failure error={error} retry={retry} />
      )}
      {study && (
        <Text size="sm">
          <Link to="/studies/$studyId" params={{ studyId: study.id }}>
            Open this study
          </Link>
        </Text>
      )}
      {study && !study.has_report && <Note tone="caution">It has no results to compare.</Note>}
      {study?.has_report && isActive(study) && (
        <Note>It has not finished, so its times may change.</Note>
      )}
    </Stack>
  );
}

function Changes({ before, after }: { before: Report; after: Report }) {
  return (
    <>
      <Panel title="The zone">
        <Differences of="the zone" rows={zoneDifferences(before, after)} />
      </Panel>
      <Panel title="The plan">
        <Differences of="the plan" rows={planDifferences(before, after)} />
      </Panel>
      <Panel title="The results">
        <Differences of="the advice's three picks" rows={adviceDifferences(before, after)} />
        <Results before={before} after={after} />
      </Panel>
    </>
  );
}

function Differences({ of, rows }: { of: string; rows: Difference[] }) {
  if (!rows.length) return <Text c="dimmed">Nothing changed in {of}.</Text>;
  return (
    <DataTable
      label={`Changes in ${of}`}
      rows={rows}
      rowKey={({ what }) => what}
      columns={[
        { title: "What", kind: "name", cell: ({ what }) => what },
        { title: SIDES.before, kind: "name", cell: ({ before }) => before },
        { title: SIDES.after, kind: "name", cell: ({ after }) => after },
      ]}
    />
  );
}
