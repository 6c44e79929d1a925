import type { Data } from "plotly.js";
import type { Schemas } from "../../../api/types";
import { Chart } from "../../../chart/Chart";
import {
  algorithmMarker,
  type Draw,
  legendName,
  lines,
  logAxis,
  withLegend,
} from "../../../chart/layout";
import { count, exactBytes, percent } from "../../../format/numbers";
import { CLASSES, entries } from "../../../format/words";
import type { Basis } from "../../../ui/Basis";
import { Choice } from "../../../ui/Choice";
import { DataTable } from "../../../ui/DataTable";
import { Facts } from "../../../ui/Text";
import { ALGORITHM_COLUMN, basesOf, shareColumn } from "../../columns";
import { NoResults, Section } from "../../parts";
import { type Scope, useDisplay, useScope } from "../../scope";

type SignatureBudget = Schemas["SignatureBudget"];
type Weight = "share" | "traffic_share";

const LIMITS = { all_bytes: "All fit", p99_bytes: "99% fit", p95_bytes: "95% fit" } as const;
/** The log axis starts here, below the size of any real signature. */
const SMALLEST_BYTES = 40;

const upTo = (limit: number | null) =>
  limit === null ? "at no size" : `up to ${exactBytes(limit)}`;

/** A mark's share of queries is exact only if its sizes are, and a capture counted the queries. */
const trafficBasis = (budget: SignatureBudget, mark: { basis: Basis }) =>
  budget.traffic_basis === "estimated" ? "estimated" : mark.basis;

export function Budget() {
  const { report, denial } = useScope();
  const budget = report.budgets.find((each) => each.denial === denial);
  return (
    <Section
      id="budget"
      lead="How large a signature this zone can afford before responses need TCP, whatever algorithm comes next."
      assumptions="budget"
    >
      {budget ? <Curve budget={budget} /> : <NoResults />}
    </Section>
  );
}

function Curve({ budget }: { budget: SignatureBudget }) {
  const scope = useScope();
  const of = useDisplay("budget", { responses: "Responses", queries: "Queries" });
  const weight = of.value === "responses" ? "share" : "traffic_share";
  const marks = scope.within(budget.marks);
  const offCurve = scope.algorithms.some(({ mtl, parts }) => mtl || parts.length > 0);
  const classes = entries(CLASSES).flatMap(([name, label]) => {
    const limits = budget.classes[name];
    return limits ? { label, ...limits } : [];
  });
  return (
    <>
      <Facts
        least="5.5rem"
        facts={Object.fromEntries(
          entries(LIMITS).map(([field, label]) => [label, upTo(budget[field])]),
        )}
      />
      <Choice label="Count" {...of} />
      <Chart
        title={`Share of ${of.value} that fit UDP, by signature size`}
        reading={`The line falls wherever a group of responses stops fitting, and each algorithm is marked at its own size. ${
          weight === "share"
            ? "Every response in the zone counts once."
            : "Each response counts as often as it is asked for."
        }${offCurve ? " MTL and combinations lie off the line: their responses do not carry one signature of one size." : ""}`}
        bases={
          weight === "share"
            ? basesOf([budget, ...marks])
            : [budget, ...marks].map((each) => trafficBasis(budget, each))
        }
        draw={drawCurve(budget, weight, scope)}
      >
        <DataTable
          label="Algorithms against the budget"
          rows={marks}
          columns={[
            ALGORITHM_COLUMN,
            { title: "Signature", cell: (mark) => exactBytes(mark.signature_bytes) },
            shareColumn("Responses that fit", marks, ({ share, basis }) => ({
              value: share,
              basis,
            })),
            shareColumn("Queries that fit", marks, (mark) => ({
              value: mark.traffic_share,
              basis: trafficBasis(budget, mark),
            })),
          ]}
        />
        <DataTable
          label="Budget by class"
          rows={classes}
          columns={[
            { title: "Class", cell: (row) => row.label },
            ...entries(LIMITS).map(([field, title]) => ({
              title,
              unit: budget.basis,
              cell: (row: Schemas["BudgetLimits"]) => upTo(row[field]),
            })),
          ]}
        />
      </Chart>
    </>
  );
}

function drawCurve(budget: SignatureBudget, weight: Weight, { within, chartLabel }: Scope): Draw {
  return (canvas) => {
    const marks = within(budget.marks);
    const sizes = [...budget.curve, ...marks].map((point) => point.signature_bytes);
    const end = Math.max(...sizes, budget.udp_size) * 2;
    const steps = budget.curve.map((point) => [Math.max(point.signature_bytes, 1), point[weight]]);
    // A point's share holds from just above the point before it. Past the last point, only the
    // queries that ask for no signatures fit.
    const floor = weight === "share" ? 0 : budget.unsigned_traffic_share;
    const points = [[1, steps[0]?.[1] ?? floor], ...steps, [end, floor]] as [number, number][];
    const curve: Data = {
      type: "scatter",
      mode: "lines",
      x: points.map(([size]) => size),
      y: points.map(([, share]) => share),
      line: { shape: "vh", color: canvas.rule, width: 2 },
      fill: "tozeroy",
      fillcolor: `${canvas.rule}22`,
      showlegend: false,
      hovertext: points.map(([size, share]) =>
        lines(`At ${exactBytes(size)}, ${percent(share)} fit`),
      ),
      hoverinfo: "text",
    };
    const dots = marks.map(
      (mark): Data => ({
        type: "scatter",
        mode: "markers",
        name: legendName(chartLabel(mark.algorithm)),
        x: [mark.signature_bytes],
        y: [mark[weight]],
        marker: algorithmMarker(mark.algorithm, canvas, 13),
        hovertext: [
          lines(
            chartLabel(mark.algorithm),
            `${exactBytes(mark.signature_bytes)}: ${percent(mark[weight])} fit`,
          ),
        ],
        hoverinfo: "text",
      }),
    );
    const labels = marks.map((mark) => chartLabel(mark.algorithm));
    const extent = [SMALLEST_BYTES, budget.udp_size, ...marks.map((mark) => mark.signature_bytes)];
    return {
      data: [curve, ...dots],
      layout: {
        ...withLegend(labels, 320, canvas),
        xaxis: logAxis("Signature, bytes", extent, count, canvas),
        yaxis: { range: [-0.05, 1.05], tickformat: ".0%", dtick: 0.25 },
      },
    };
  };
}
