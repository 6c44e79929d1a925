import { Text, Title } from "@mantine/core";
import type { Data } from "plotly.js";
import type { Schemas } from "../../api/types";
import { algorithmStyle } from "../../chart/algorithmStyle";
import { Chart } from "../../chart/Chart";
import { type Canvas, type Draw, lines, literal, rowAxis, rowsHeight } from "../../chart/layout";
import { linearAxis, rowNote } from "../../chart/rows";
import { exactBytes, milliseconds, percent, plural } from "../../format/numbers";
import { CLASSES, entries } from "../../format/words";
import { Choice } from "../../ui/Choice";
import { type Column, DataTable } from "../../ui/DataTable";
import { Aside } from "../../ui/Text";
import { Controls, NumberWhatIf } from "../controls";
import { ALGORITHM_COLUMN, basesOf, FitTag, MISSING, NoResults, Section } from "../parts";
import { useDisplay, useScope } from "../scope";
import { classesOf } from "./Fit";

type Exchange = Schemas["Exchange"];

export const METHODS = {
  "udp-tcp": "UDP, then TCP",
  "tcp-open": "TCP kept open",
  "arrf-sequential": "ARRF, sequential",
  "arrf-parallel": "ARRF, parallel",
} as const;

const PATTERNS = {
  "udp-tcp": "",
  "tcp-open": ".",
  "arrf-sequential": "/",
  "arrf-parallel": "x",
} as const;

export function Delivery() {
  const { report, within } = useScope();
  return (
    <Section
      id="delivery"
      lead="What it costs a resolver to fetch a response that does not fit. ARRF, which fetches it in pieces over UDP, is a research proposal that no resolver uses yet."
      assumptions="delivery"
    >
      <Controls label="Network path">
        <NumberWhatIf name="rtt_ms" unit="ms" />
        <NumberWhatIf name="bandwidth_mbps" unit="Mbit/s" />
      </Controls>
      {within(report.delivery).length ? <Responses /> : <NoResults />}
    </Section>
  );
}

export function ExchangeCell({ exchange }: { exchange: Exchange | undefined }) {
  if (!exchange) return MISSING;
  return (
    <>
      {milliseconds(exchange.milliseconds)}
      <Aside>
        {plural(exchange.round_trips, "trip")}, {exactBytes(exchange.bytes)}
      </Aside>
    </>
  );
}

function Responses() {
  const scope = useScope();
  const { report, within, chartLabel } = scope;
  // NXDOMAIN first: it has the most signatures, and every zone gives it.
  const chosen = useDisplay("response", Object.assign({ nxdomain: "" }, classesOf(scope)));
  const ofClass = (each: Schemas["Delivery"]) =>
    each.responses.filter((one) => one.class === chosen.value);
  const deliveries = within(report.delivery);
  const rows = deliveries.flatMap((each) =>
    ofClass(each).map((one) => ({ ...one, algorithm: each.algorithm })),
  );
  const groups = deliveries.map((each) => ({
    algorithm: each.algorithm,
    label: chartLabel(each.algorithm),
    exchanges: ofClass(each).at(-1)?.methods ?? {},
    missing: "unsendable",
  }));
  const title = `Time to fetch the largest response: ${CLASSES[chosen.value]}`;
  const proposals = within(report.mtl_proposals).map((each) => ({
    ...each,
    one: ofClass(each).at(-1),
  }));
  return (
    <>
      <Choice label="Response" {...chosen} />
      <Chart
        title={title}
        reading="Each algorithm has a bar for each way of fetching, labelled with its round trips. A response that fits UDP takes one trip whatever the method."
        bases={basesOf(deliveries)}
        draw={drawExchanges(groups)}
      >
        <DataTable
          label={title}
          rows={rows}
          columns={[
            ALGORITHM_COLUMN,
            {
              title: "Response",
              cell: (row) => (
                <>
                  {exactBytes(row.bytes)} <FitTag fit={row.fit} />
                  <Aside>{row.which}</Aside>
                </>
              ),
            },
            ...methodColumns((row: Schemas["ResponseDelivery"]) => row),
          ]}
        />
      </Chart>
      {proposals.length > 0 && (
        <div>
          <Title order={3}>MTL under Peters's proposals</Title>
          <Text size="sm" c="dimmed">
            The same response if the ladder did not travel with every SOA. No server does this yet.
          </Text>
          <DataTable
            label="MTL proposals"
            rows={proposals}
            columns={[
              ALGORITHM_COLUMN,
              { title: "Proposal", kind: "prose", cell: (row) => row.description },
              { title: "Over TCP", unit: "estimated", cell: (row) => percent(row.tcp_share.value) },
              {
                title: "Response",
                cell: ({ one, basis }) => (
                  <>
                    {one ? exactBytes(one.bytes) : MISSING}
                    <Aside>{basis}</Aside>
                  </>
                ),
              },
              ...methodColumns((row: (typeof proposals)[number]) => row.one),
            ]}
          />
        </div>
      )}
    </>
  );
}

function methodColumns<Row>(response: (row: Row) => Schemas["ResponseDelivery"] | undefined) {
  return entries(METHODS).map(
    ([method, title]): Column<Row> => ({
      title,
      cell: (row) => <ExchangeCell exchange={response(row)?.methods[method]} />,
    }),
  );
}

export type ExchangeGroup = {
  algorithm: string;
  label: string;
  exchanges: Partial<Record<string, Exchange>>;
  /** Drawn as a tick on each bar. */
  calculated?: Partial<Record<string, Exchange>>;
  /** Stands in the row when there are no exchanges. */
  missing: string;
};

const BAR_WIDTH = 0.2;

const patterned = (method: keyof typeof METHODS, color: string | string[], canvas: Canvas) => ({
  color,
  pattern: {
    shape: PATTERNS[method],
    fillmode: "overlay" as const,
    fgcolor: canvas.paper,
    fgopacity: 0.9,
    size: 6,
    solidity: 0.3,
  },
});

/** A group of bars for each algorithm: its colour, and a pattern for each method. */
export function drawExchanges(groups: readonly ExchangeGroup[]): Draw {
  return (canvas) => {
    const methods = entries(METHODS).filter(([method]) => groups.some((g) => g.exchanges[method]));
    const data = methods.flatMap(([method, name], place): Data[] => {
      const offset = (place - (methods.length - 1) / 2) * (BAR_WIDTH + 0.015);
      const bars = groups.flatMap((group, row) => {
        const exchange = group.exchanges[method];
        return exchange ? { ...group, ...exchange, y: row + offset } : [];
      });
      const common = { type: "bar", orientation: "h", legendgroup: method } as const;
      const ticks = bars.flatMap(({ calculated, y }) =>
        calculated?.[method] ? { ...calculated[method], y } : [],
      );
      return [
        // The legend shows the pattern in a colour that is no algorithm's.
        { ...common, name, x: [null], y: [null], marker: patterned(method, canvas.rule, canvas) },
        {
          ...common,
          showlegend: false,
          x: bars.map((bar) => bar.milliseconds),
          y: bars.map((bar) => bar.y),
          width: BAR_WIDTH,
          marker: patterned(
            method,
            bars.map((bar) => algorithmStyle(bar.algorithm).color),
            canvas,
          ),
          text: bars.map((bar) => literal(` ${plural(bar.round_trips, "trip")}`)),
          textposition: "outside",
          textfont: { size: 10, color: canvas.text },
          constraintext: "none",
          cliponaxis: false,
          hovertext: bars.map((bar) =>
            lines(bar.label, name, `${milliseconds(bar.milliseconds)}, ${exactBytes(bar.bytes)}`),
          ),
          hoverinfo: "text",
        },
        {
          type: "scatter",
          mode: "markers",
          legendgroup: method,
          showlegend: false,
          x: ticks.map((tick) => tick.milliseconds),
          y: ticks.map((tick) => tick.y),
          marker: { symbol: "line-ns", size: 11, line: { color: canvas.text, width: 2 } },
          hovertext: ticks.map((tick) => lines(`Calculated: ${milliseconds(tick.milliseconds)}`)),
          hoverinfo: "text",
        },
      ];
    });
    const all = groups.flatMap((g) => [
      ...Object.values(g.exchanges),
      ...Object.values(g.calculated ?? {}),
    ]);
    const most = Math.max(0, ...all.map((exchange) => exchange?.milliseconds ?? 0));
    const labels = groups.map((group) => group.label);
    return {
      data,
      layout: {
        barmode: "overlay",
        showlegend: true,
        legend: { xref: "container", x: 0 },
        xaxis: linearAxis("From query to last byte", most, milliseconds, canvas),
        yaxis: rowAxis(labels, canvas),
        height: rowsHeight(labels, canvas, 64) + (canvas.narrow ? 70 : 30),
        annotations: groups.flatMap((group, row) =>
          Object.keys(group.exchanges).length ? [] : rowNote(row, group.missing, canvas),
        ),
      },
    };
  };
}
