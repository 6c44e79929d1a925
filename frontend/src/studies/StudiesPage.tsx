import { useInfiniteQuery } from "@tanstack/react-query";
import { studiesQuery } from "../api/queries";
import { PageHeading, Panel } from "../ui/Panel";
import { StudyTable } from "./StudyTable";

export function StudiesPage() {
  const studies = useInfiniteQuery(studiesQuery());
  return (
    <>
      <PageHeading title="Studies" lead="Newest first. Open one for its report." />
      <Panel>
        <StudyTable query={studies} />
      </Panel>
    </>
  );
}
