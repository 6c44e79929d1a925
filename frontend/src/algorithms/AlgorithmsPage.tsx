import { useQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import type { Data } from "plotly.js";
import { algorithmsQuery } from "../api/queries";
import type { Algorithm } from "../api/types";
import { Chart } from "../chart/Chart";
import {
  algorithmMarker,
  type Draw,
  lines,
  literal,
  logAxis,
  rule,
  withLegend,
} from "../chart/layout";
import { count, exactBytes } from "../format/numbers";
import { AlgorithmName } from "../ui/AlgorithmName";
import { type Column, DataTable } from "../ui/DataTable";
import { Loaded } from "../ui/Failure";
import { PageHeading, Panel } from "../ui/Panel";
import { Tag } from "../ui/Tag";
import { Aside } from "../ui/Text";
import { Standing, signatureNote } from "./Standing";

const USUAL_UDP_BYTES = 1232;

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
              reading={`Lower left is better. Above the dashed line one signature alone is over ${count(USUAL_UDP_BYTES)} bytes, the usual UDP limit; right of the other, one key is. MTL is drawn at its full signature, which most of its responses do without.`}
              bases={[]}
              draw={drawCatalogue(rows)}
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
    title: "Category",
    unit: "NIST, claimed",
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

function drawCatalogue(algorithms: readonly Algorithm[]): Draw {
  return (canvas) => {
    const name = ({ label, warning }: Algorithm) => (warning ? `${label} (${warning})` : label);
    const data = algorithms.map((entry): Data => {
      const { public_key_bytes: key, signature_bytes: signature } = entry;
      // Several share one spot, and a tooltip shows only the topmost.
      const here = algorithms.filter(
        (a) => a.public_key_bytes === key && a.signature_bytes === signature,
      );
      return {
        type: "scatter",
        mode: "markers",
        name: literal(name(entry)),
        x: [key],
        y: [signature],
        marker: algorithmMarker(entry.id, canvas, 12),
        hovertext: [
          lines(...here.map(name), `Key ${exactBytes(key)}, signature ${exactBytes(signature)}`),
        ],
        hoverinfo: "text",
      };
    });
    return {
      data,
      layout: {
        ...withLegend(algorithms.map(name), 380, canvas),
        xaxis: logAxis(
          "Public key, bytes",
          algorithms.map((a) => a.public_key_bytes),
          count,
          canvas,
        ),
        yaxis: logAxis(
          "Signature, bytes",
          algorithms.map((a) => a.signature_bytes),
          count,
          canvas,
        ),
        shapes: [rule("x", USUAL_UDP_BYTES, canvas), rule("y", USUAL_UDP_BYTES, canvas)],
      },
    };
  };
}
