import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { studiesQuery } from "../api/queries";
import { isNarrowed, ListFilter, NO_MATCH, useFilter } from "../lists/ListFilter";
import { PageHeading, Panel } from "../ui/Panel";
import { StudyTable } from "./StudyTable";

export function StudiesPage() {
  const filter = useFilter();
  const studies = useInfiniteQuery(studiesQuery(filter));
  return (
    <>
      <PageHeading title="Studies" lead="Newest first. Open one for its report." />
      <Panel>
        <ListFilter what="studies" />
        <StudyTable
          query={studies}
          empty={isNarrowed(filter) ? NO_MATCH : <Link to="/">No study yet. Start one.</Link>}
        />
      </Panel>
    </>
  );
}
