import { Group } from "@mantine/core";
import type { Data } from "plotly.js";
import type { Schemas } from "../../../api/types";
import { Chart } from "../../../chart/Chart";
import {
  algorithmMarker,
  type Draw,
  legendName,
  lines,
  logAxis,
  rule,
  withLegend,
  wrapped,
} from "../../../chart/layout";
import { bytes, count, exactBytes, percent } from "../../../format/numbers";
import { entries } from "../../../format/words";
import type { Basis } from "../../../ui/Basis";
import { Choice } from "../../../ui/Choice";
import { type Column, DataTable } from "../../../ui/DataTable";
import { Disclosure } from "../../../ui/Disclosure";
import { Tag } from "../../../ui/Tag";
import { Aside, Bullets } from "../../../ui/Text";
import { ALGORITHM_COLUMN, MISSING, shareColumn } from "../../columns";
import { NoResults, Section } from "../../parts";
import { type Scope, useDisplay, useScope } from "../../scope";
import { Controls } from "../../whatIfs/Controls";

type Rollover = Schemas["Rollover"];
type Stage = Schemas["RolloverStage"];

const KINDS: Record<Rollover["kind"], string> = {
  algorithm: "Algorithm",
  zsk: "ZSK",
  ksk: "KSK",
  csk: "CSK",
};

const MEASURES = { dnskey: "DNSKEY response", tcp: "Queries over TCP", size: "Zone size" };
type Measure = keyof typeof MEASURES;

type Plotted = {
  of: (stage: Stage) => number;
  basis: (stage: Stage) => Basis;
  format: (value: number) => string;
};

const PLOTTED: Record<Measure, Plotted> = {
  dnskey: {
    of: (stage) => stage.apex.find(({ type }) => type === "DNSKEY")?.bytes ?? 0,
    basis: (stage) => stage.basis,
    format: exactBytes,
  },
  tcp: {
    of: (stage) => stage.tcp_share,
    basis: (stage) => stage.tcp_share_basis,
    format: percent,
  },
  size: { of: (stage) => stage.text_bytes, basis: (stage) => stage.size_basis, format: bytes },
};

export function Rollovers() {
  const { report, within } = useScope();
  const rollovers = within(report.rollovers);
  return (
    <Section
      id="rollovers"
      lead="While keys change, the zone carries more keys or more signatures than usual. These are the stages of RFC 6781."
    >
      <Controls group="Keys" />
      {rollovers.length ? <Stages all={rollovers} /> : <NoResults />}
    </Section>
  );
}

function Stages({ all }: { all: readonly Rollover[] }) {
  const scope = useScope();
  const offered = entries(KINDS).filter(([kind]) => all.some((each) => each.kind === kind));
  const kind = useDisplay("rollover", Object.fromEntries(offered) as typeof KINDS);
  const measure = useDisplay("stage_metric", MEASURES);
  const rollovers = all.filter((each) => each.kind === kind.value);
  const rows = rollovers.flatMap(({ algorithm, stages, worst_stage }) =>
    stages.map((stage, index) => ({ ...stage, algorithm, worst: index === worst_stage })),
  );
  const from = kind.value === "algorithm" ? ` from ${scope.report.today?.label}` : "";
  const title = `${KINDS[kind.value]} rollover${from}: ${MEASURES[measure.value]}`;
  const limit = measure.value === "dnskey" ? " Above the dashed line it needs TCP." : "";
  return (
    <>
      <Group gap="lg" className="screen-only">
        <Choice label="Rollover" {...kind} />
        <Choice label="Show" {...measure} />
      </Group>
      <Chart
        title={title}
        reading={`Each line follows one algorithm through the stages; its large marker is its worst stage.${limit}`}
        bases={rows.map(PLOTTED[measure.value].basis)}
        draw={drawStages(rollovers, measure.value, scope)}
      >
        <DataTable label="Rollover stages" rows={rows} columns={stageColumns(rows)} />
      </Chart>
      <Disclosure summary="What happens in each stage" printed>
        <Bullets
          items={rollovers[0]?.stages.map((each) => `${each.name}: ${each.description}`) ?? []}
        />
      </Disclosure>
    </>
  );
}

type StageRow = Stage & { algorithm: string; worst: boolean };

function stageColumns(rows: readonly StageRow[]): Column<StageRow>[] {
  const apex = (rows[0]?.apex ?? []).map(({ type }) => ({
    title: type,
    cell: (row: StageRow) => {
      const response = row.apex.find((each) => each.type === type);
      if (!response) return MISSING;
      return (
        <>
          {exactBytes(response.bytes)}
          <Aside>{response.fit === "tcp" ? "TCP" : response.fit}</Aside>
        </>
      );
    },
  }));
  return [
    ALGORITHM_COLUMN,
    {
      title: "Stage",
      kind: "word",
      cell: (row) => (
        <>
          {row.name} {row.worst && <Tag tone="caution">worst</Tag>}
          <Aside>
            {row.dnskeys} in DNSKEY, {row.basis}
          </Aside>
        </>
      ),
    },
    ...apex,
    {
      title: "Responses",
      unit: "that need TCP",
      cell: ({ responses }) => (
        <>
          {count(responses.tcp)}
          {responses.unsendable > 0 && <Aside>+ {count(responses.unsendable)} unsendable</Aside>}
        </>
      ),
    },
    shareColumn("Over TCP", rows, (row) => ({
      value: row.tcp_share,
      basis: row.tcp_share_basis,
    })),
    {
      title: "Zone",
      unit: "as text",
      cell: (row) => (
        <>
          {bytes(row.text_bytes)}
          <Aside>{row.size_basis}</Aside>
        </>
      ),
    },
  ];
}

function drawStages(rollovers: readonly Rollover[], measure: Measure, scope: Scope): Draw {
  return (canvas) => {
    const { of, format } = PLOTTED[measure];
    const limit = measure === "dnskey" ? [scope.report.what_if.udp_size] : [];
    // Specs can need different stages. The longest plan gives the order, and others add theirs.
    const longestFirst = rollovers.toSorted((a, b) => b.stages.length - a.stages.length);
    const names = [
      ...new Set(longestFirst.flatMap(({ stages }) => stages.map(({ name }) => name))),
    ];
    const data = rollovers.map(({ algorithm, stages, worst_stage }): Data => {
      const marker = algorithmMarker(algorithm, canvas);
      const label = scope.chartLabel(algorithm);
      return {
        type: "scatter",
        mode: "lines+markers",
        name: legendName(label),
        x: stages.map(({ name }) => names.indexOf(name)),
        y: stages.map(of),
        line: { color: marker.color, width: 2 },
        marker: {
          ...marker,
          opacity: 1,
          size: stages.map((_, at) => (at === worst_stage ? 15 : 8)),
        },
        hovertext: stages.map((stage) => lines(label, `${stage.name}: ${format(of(stage))}`)),
        hoverinfo: "text",
      };
    });
    const values = [...rollovers.flatMap(({ stages }) => stages.map(of)), ...limit];
    return {
      data,
      layout: {
        ...withLegend(
          rollovers.map(({ algorithm }) => scope.chartLabel(algorithm)),
          340,
          canvas,
        ),
        xaxis: {
          tickvals: names.map((_, index) => index),
          ticktext: names.map((name) => wrapped(name, canvas.narrow ? 30 : 6)),
          tickangle: canvas.narrow ? -45 : 0,
          range: [-0.4, names.length - 0.6],
          showgrid: false,
        },
        yaxis:
          measure === "tcp"
            ? { range: [-0.05, 1.05], tickformat: ".0%", dtick: 0.25 }
            : logAxis(MEASURES[measure], values, format, canvas),
        shapes: limit.map((at) => rule("y", at, canvas)),
      },
    };
  };
}
