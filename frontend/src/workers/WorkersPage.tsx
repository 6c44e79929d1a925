import { Code, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { api, result } from "../api/client";
import { workersQuery } from "../api/queries";
import type { Worker } from "../api/types";
import { dateTime, plural } from "../format/numbers";
import { Confirm } from "../ui/Confirm";
import { Loaded } from "../ui/Failure";
import { Note } from "../ui/Note";
import { PageHeading, Panel } from "../ui/Panel";
import { Tag } from "../ui/Tag";
import { Facts } from "../ui/Text";

export function WorkersPage() {
  const workers = useQuery(workersQuery);
  return (
    <>
      <PageHeading
        title="Workers"
        lead="The machines that read zones and time algorithms. A study runs wholly on one of them, so that its ratios never mix machines."
      />
      <Loaded query={workers}>
        {(all) =>
          all.length ? (
            all.map((worker) => <WorkerPanel key={worker.id} worker={worker} />)
          ) : (
            <Note tone="caution">No worker has connected yet.</Note>
          )
        }
      </Loaded>
      <Panel title="Add a worker">
        <Text size="sm">
          Install pqzone on the machine that you want timed, have an admin make a token with the
          role <em>worker</em>, and run this there. The machine must be able to reach this server
          and its Redis broker.
        </Text>
        <Code block tabIndex={0}>
          pqzone worker --server {location.origin} --broker REDIS_URL --token TOKEN
        </Code>
      </Panel>
    </>
  );
}

function WorkerPanel({ worker }: { worker: Worker }) {
  const { machine, online, busy } = worker;
  const params = { path: { worker_id: worker.id } };
  return (
    <Panel
      title={worker.name}
      actions={
        !online && (
          <Confirm
            verb="Delete"
            subject={`the worker ${worker.name}`}
            consequence="Its unfinished studies start again on another worker. Finished reports are kept."
            action={() => result(api.DELETE("/api/v1/workers/{worker_id}", { params }))}
          />
        )
      }
    >
      <Facts
        least="14rem"
        facts={{
          State: (
            <Tag tone={online ? "good" : "bad"}>
              {online ? (busy ? "busy" : "idle") : "offline"}
            </Tag>
          ),
          "Last seen": dateTime(worker.last_seen_at),
          CPU: `${machine.cpu_model}, ${plural(machine.cores, "core")}`,
          "CPU levels": worker.cpu_levels.join(", "),
          "Can time": plural(worker.runnable.length, "algorithm"),
          System: `${machine.os}, ${machine.arch}`,
          liboqs: machine.liboqs,
          OpenSSL: machine.openssl,
        }}
      />
    </Panel>
  );
}
