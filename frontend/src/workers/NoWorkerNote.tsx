import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { workersQuery } from "../api/queries";
import { Note } from "../ui/Note";

export function NoWorkerNote() {
  const { data: workers } = useQuery(workersQuery);
  if (!workers || workers.some((worker) => worker.online)) return null;
  return (
    <Note tone="caution" title="No worker is online">
      Zones cannot be read and studies cannot run until one connects. Finished reports still open.{" "}
      <Link to="/workers">See how to start a worker.</Link>
    </Note>
  );
}
