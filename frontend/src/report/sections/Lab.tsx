import type { Schemas } from "../../api/types";
import { Chart, ChartSubject } from "../../chart/Chart";
import { barRows, linearAxis } from "../../chart/rows";
import { bytes, count, exactBytes, milliseconds, plural, significant } from "../../format/numbers";
import { CLASSES, DENIALS, entries, zoneTitle } from "../../format/words";
import { Choice } from "../../ui/Choice";
import { type Column, DataTable } from "../../ui/DataTable";

import { Tag } from "../../ui/Tag";
import { Aside, Facts } from "../../ui/Text";
import { ALGORITHM_COLUMN, MISSING, TIMED_COLUMN } from "../columns";
import { NoResults, Section } from "../parts";
import { Reasons, reasonColumn } from "../reasons";
import { useDisplay, useScope } from "../scope";
import { drawExchanges, ExchangeCell, METHODS } from "./exchanges";
import { timedLabel } from "./time/timing";

type Run = Schemas["LabComparison"];
type Online = Schemas["LabOnline"];

/** `limit` is a sentence for the chart's caption. */
type ChartProps = { runs: readonly Run[]; limit: string };

/** The lab keeps the limit that it ran under, whatever the page's what-if says. */
const limitOf = ({ udp_size }: Schemas["LabResult"]) =>
  `The lab ran under a UDP limit of ${count(udp_size)} bytes.`;

export function Lab() {
  const { report, within } = useScope();
  const runs = within(report.lab);
  const first = runs.find((run) => run.measured)?.measured;
  return (
    <Section
      id="lab"
      lead="Real queries to a server holding the signed zone, on the worker's loopback. Delay and bandwidth are emulated. The what-ifs do not change these measurements."
    >
      {first ? (
        <ChartSubject value={`${zoneTitle(report)}: in the lab, under ${DENIALS[first.denial]}.`}>
          <Setting result={first} />
          <Deliveries runs={runs} limit={limitOf(first)} />
          {report.plan.lab?.online && <OnlineSigning runs={runs} limit={limitOf(first)} />}
        </ChartSubject>
      ) : (
        <NoResults />
      )}
      <Reasons title="Not measured in the lab" rows={runs.filter((run) => !run.measured)} />
    </Section>
  );
}

function Setting({ result }: { result: Schemas["LabResult"] }) {
  const { name, type } = result.question;
  const bandwidth = result.bandwidth_mbps;
  return (
    <Facts
      facts={{
        Question: name ? <code>{`${name} ${type}`}</code> : `${type}, name withheld`,
        Response: `${CLASSES[result.question.class]}, ${DENIALS[result.denial]}`,
        "Round-trip time": milliseconds(result.rtt_ms),
        Bandwidth: bandwidth === null ? "unlimited" : `${significant(bandwidth)} Mbit/s`,
        "UDP limit": exactBytes(result.udp_size),
      }}
    />
  );
}

function Deliveries({ runs, limit }: ChartProps) {
  const { chartLabel } = useScope();
  const groups = runs.map(({ algorithm, measured, calculated }) => ({
    algorithm,
    label: chartLabel(algorithm),
    exchanges: measured?.deliveries ?? {},
    calculated,
    missing: "not measured",
  }));
  const rows = runs.flatMap(({ algorithm, measured, calculated }) =>
    entries(METHODS).flatMap(([method, name]) => {
      const delivery = measured?.deliveries[method];
      return delivery ? { algorithm, name, delivery, calculated: calculated[method] } : [];
    }),
  );
  return (
    <Chart
      title="Measured against calculated delivery"
      reading={`Bars are measured, and the tick on each is what the calculation gives. The gap is processing time, which the calculation leaves out. ${limit}`}
      bases={["measured", "estimated"]}
      draw={drawExchanges(groups)}
    >
      <DataTable
        label="Measured against calculated delivery"
        rows={rows}
        columns={[
          ALGORITHM_COLUMN,
          { title: "Method", kind: "word", cell: (row) => row.name },
          { title: "Measured", cell: (row) => <ExchangeCell exchange={row.delivery} /> },
          {
            title: "Calculated",
            unit: "estimated",
            cell: (row) => <ExchangeCell exchange={row.calculated} />,
          },
          {
            title: "Arrived",
            kind: "prose",
            cell: ({ delivery }) => (
              <>
                {exactBytes(delivery.response_bytes)} by {delivery.transport.toUpperCase()}{" "}
                <Validated valid={delivery.validated} />
                <Aside>{delivery.problem ?? delivery.fallback}</Aside>
              </>
            ),
          },
        ]}
      />
    </Chart>
  );
}

function Validated({ valid }: { valid: boolean }) {
  return <Tag tone={valid ? "good" : "bad"}>{valid ? "validated" : "did not validate"}</Tag>;
}

const ONLINE = {
  queries_per_second: { title: "Queries a second", format: count },
  sign_milliseconds: { title: "Signing a query", format: milliseconds },
  median_milliseconds: { title: "Median latency", format: milliseconds },
  p99_milliseconds: { title: "99th percentile", format: milliseconds },
  cpu_milliseconds: { title: "CPU a query", format: milliseconds },
  peak_rss_bytes: { title: "The lab server's peak memory", format: bytes },
} satisfies Partial<Record<keyof Online, unknown>>;

function OnlineSigning({ runs, limit }: ChartProps) {
  const scope = useScope();
  const { report } = scope;
  const titles = Object.fromEntries(entries(ONLINE).map(([field, { title }]) => [field, title]));
  const chosen = useDisplay("online_metric", titles as Record<keyof typeof ONLINE, string>);
  const { title, format } = ONLINE[chosen.value];
  const rows = runs.map(({ algorithm, measured, reason }) => ({
    algorithm,
    online: measured?.online,
    reason: measured ? measured.online_reason : reason,
  }));
  const bars = rows.map(({ algorithm, online }) => {
    const value = online?.[chosen.value] ?? null;
    const absent = online ? "too few queries" : "not measured";
    return {
      algorithm,
      label: timedLabel(algorithm, scope),
      value,
      text: value === null ? absent : format(value),
    };
  });
  const most = Math.max(...bars.map((bar) => bar.value ?? 0));
  const columns = entries(ONLINE).map(
    ([field, column]): Column<(typeof rows)[number]> => ({
      title: column.title,
      cell: ({ online }) => {
        const value = online?.[field] ?? null;
        return value === null ? MISSING : column.format(value);
      },
    }),
  );
  const cache = report.plan.lab?.signature_cache ? "on" : "off";
  return (
    <>
      <Choice label="Show" {...chosen} />
      <Chart
        title={`Online signing: ${title}`}
        reading={`A server that signs each response as it is asked, with its signature cache ${cache} and no emulated delay. ${chosen.value === "queries_per_second" ? "Longer" : "Shorter"} is better. ${limit}`}
        bases={["measured"]}
        tableOpen
        draw={(canvas) => barRows(bars, linearAxis(title, most, format, canvas), canvas)}
      >
        <DataTable
          label="Online signing"
          rows={rows}
          columns={[
            TIMED_COLUMN,
            ...columns,
            {
              title: "Response",
              cell: ({ online }) =>
                online ? (
                  <>
                    {exactBytes(online.response_bytes)} by {online.transport.toUpperCase()}
                    <Aside>{plural(online.queries, "query", "queries")}</Aside>
                    {!online.validated && <Validated valid={false} />}
                  </>
                ) : (
                  MISSING
                ),
            },
            reasonColumn(rows),
          ]}
        />
      </Chart>
    </>
  );
}
