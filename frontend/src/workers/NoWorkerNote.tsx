import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { workersQuery } from "../api/queries";
import { Note } from "../ui/Note";

/** Whether it is known that no worker is online. */
export function useNoWorker(): boolean {
  return useQuery(workersQuery).data?.every(({ online }) => !online) ?? false;
}

export function NoWorkerNote() {
  if (!useNoWorker()) return null;
  return (
    <Note tone="caution" title="No worker is online">
      Zones cannot be read and studies cannot run until one connects. Finished reports still open.{" "}
      <Link to="/workers">See how to start a worker.</Link>
    </Note>
  );
}
