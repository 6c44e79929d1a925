import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { algorithmsQuery } from "../api/queries";
import type { Algorithm } from "../api/types";
import { Chart } from "../chart/Chart";
import { count } from "../format/numbers";
import { AlgorithmName } from "../ui/AlgorithmName";
import { type Column, DataTable } from "../ui/DataTable";
import { Loaded } from "../ui/Failure";
import { PageHeading, Panel } from "../ui/Panel";
import { Tag } from "../ui/Tag";
import { Aside } from "../ui/Text";
import { Standing, signatureNote } from "./Standing";

import { drawSizeChart, USUAL_UDP_BYTES } from "./sizeChart";

export function AlgorithmsPage() {
  const algorithms = useQuery(algorithmsQuery);
  const { sort } = useSearch({ from: "/app/algorithms" });
  const navigate = useNavigate();
  const onChange = (by: string) => navigate({ to: ".", search: { sort: by }, resetScroll: false });
  return (
    <>
      <PageHeading
        title="Algorithms"
        lead="A signature travels in almost every response, and a public key only in the DNSKEY answer. No post-quantum scheme keeps both as small as ECDSA does."
      />
      <Panel title="The catalogue">
        <Loaded query={algorithms}>
          {(rows) => (
            <Chart
              title="Key size against signature size"
              reading={`Lower left is better. Past a dashed line, one signature or one key is by itself over ${count(USUAL_UDP_BYTES)} bytes, the usual UDP limit. MTL is drawn at its full signature, which most of its responses do without.`}
              bases={[]}
              draw={drawSizeChart(rows)}
              tableOpen
            >
              <DataTable
                label="Algorithms"
                rows={rows}
                columns={COLUMNS}
                sorting={{ by: sort, onChange }}
              />
            </Chart>
          )}
        </Loaded>
      </Panel>
    </>
  );
}

const COLUMNS: Column<Algorithm>[] = [
  {
    title: "Algorithm",
    sort: { id: "name", key: (entry) => entry.label },
    cell: (entry) => (
      <>
        <AlgorithmName algorithm={entry} />
        <Aside>{entry.id}</Aside>
      </>
    ),
  },
  {
    title: "Signature",
    unit: "bytes",
    sort: { id: "signature", key: (entry) => entry.signature_bytes },
    cell: (entry) => (
      <>
        {count(entry.signature_bytes)}
        <Aside>{signatureNote(entry)}</Aside>
      </>
    ),
  },
  {
    title: "Key",
    unit: "bytes",
    sort: { id: "key", key: (entry) => entry.public_key_bytes },
    cell: (entry) => count(entry.public_key_bytes),
  },
  {
    title: "Number",
    sort: { id: "number", key: (entry) => entry.number },
    cell: (entry) => (
      <>
        {entry.number}
        <Aside>{entry.iana_number ? "IANA" : "testbed"}</Aside>
      </>
    ),
  },
  {
    title: "NIST category",
    unit: "claimed",
    sort: { id: "category", key: (entry) => entry.category },
    cell: (entry) => entry.category ?? "none",
  },
  {
    title: "Security standing",
    kind: "prose",
    sort: { id: "status", key: (entry) => entry.status },
    cell: (entry) => (
      <>
        <Standing algorithm={entry} />
        {!entry.runnable && (
          <Aside>
            <Tag>size-only</Tag> {entry.reason}
          </Aside>
        )}
      </>
    ),
  },
];
