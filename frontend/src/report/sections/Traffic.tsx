import { Text } from "@mantine/core";
import type { ResponseClass, Schemas } from "../../api/types";
import { Chart } from "../../chart/Chart";
import { rule } from "../../chart/layout";
import { type BarRow, barRows, linearAxis } from "../../chart/rows";
import { BYTES, percent, TIMES } from "../../format/numbers";
import { entries } from "../../format/words";
import { Choice } from "../../ui/Choice";
import { DataTable } from "../../ui/DataTable";
import { Controls, NumberWhatIf } from "../controls";
import { ALGORITHM_COLUMN, basesOf, figureColumn, NoResults, Section } from "../parts";
import { useScope } from "../scope";
import { WHAT_IFS, type WhatIfOf } from "../whatIfs";
import { classesOf } from "./Fit";

const MIX_FIELDS: Record<ResponseClass, WhatIfOf<number>> = {
  answer: "mix_answer",
  dnskey: "mix_dnskey",
  "referral-secure": "mix_referral_secure",
  "referral-insecure": "mix_referral_insecure",
  nxdomain: "mix_nxdomain",
  nodata: "mix_nodata",
};

export function Traffic() {
  const { report, within, chartLabel } = useScope();
  const { today, what_if, traffic_mix } = report;
  const traffic = within(report.traffic);
  const bar = (algorithm: string | null, label: string, { value }: { value: number }): BarRow => ({
    algorithm,
    label,
    value,
    text: percent(value),
  });
  const rows = traffic.map((each) =>
    bar(each.algorithm, chartLabel(each.algorithm), each.tcp_share),
  );
  if (today && today.source !== "assumed") {
    rows.unshift(bar(null, `Today: ${today.label}`, today.tcp_share));
  }
  const ceiling = what_if.max_tcp_percent / 100;
  return (
    <Section
      id="traffic"
      lead="Resolvers do not ask every question equally often. Set the mix to match your own servers' statistics."
      assumptions="traffic"
    >
      {traffic_mix && <Mix mix={traffic_mix} />}
      {traffic.length === 0 ? (
        <NoResults />
      ) : (
        <Chart
          title="Queries that go to TCP"
          reading={`Shorter is better. The dashed line is the limit of ${percent(ceiling)} that the verdicts apply.`}
          bases={basesOf(traffic.map((each) => each.tcp_share))}
          tableOpen
          draw={(canvas) => {
            const axis = linearAxis("Share of queries", 1, percent, canvas);
            const { data, layout } = barRows(rows, axis, canvas);
            return { data, layout: { ...layout, shapes: [rule("x", ceiling, canvas)] } };
          }}
        >
          <DataTable
            label="Traffic"
            rows={traffic}
            columns={[
              ALGORITHM_COLUMN,
              { title: "Over TCP", unit: "estimated", cell: (row) => percent(row.tcp_share.value) },
              figureColumn("Sent a query", traffic, (row) => row.bytes_per_query, BYTES),
              figureColumn("Server CPU ÷ all-UDP", traffic, (row) => row.server_cpu, TIMES),
              figureColumn("Amplification", traffic, (row) => row.amplification, TIMES),
              figureColumn("Worst amplification", traffic, (row) => row.max_amplification, TIMES),
            ]}
          />
        </Chart>
      )}
    </Section>
  );
}

function Mix({ mix }: { mix: Schemas["TrafficMix"] }) {
  const scope = useScope();
  const preset = mix.presets.find(({ id }) => id === mix.preset);
  const unedited = Object.fromEntries(Object.values(MIX_FIELDS).map((name) => [name, undefined]));
  return (
    <>
      <div>
        <Choice
          label={WHAT_IFS.traffic}
          value={mix.edited ? undefined : mix.preset}
          options={mix.presets.map(({ id, label }) => [id, label])}
          onChange={(traffic) => scope.change({ ...unedited, traffic })}
        />
        <Text size="sm" c="dimmed" mt="xs">
          {mix.edited ? "Your own mix, scaled to add up to 100%." : preset?.assumption}
        </Text>
      </div>
      <Controls label="Traffic mix">
        {entries(classesOf(scope)).map(([name]) => (
          <NumberWhatIf
            key={name}
            name={MIX_FIELDS[name]}
            unit="%"
            fallback={Number((preset?.percent[name] ?? 0).toFixed(2))}
            hint={mix.edited ? `Counts as ${percent((mix.percent[name] ?? 0) / 100)}` : undefined}
          />
        ))}
      </Controls>
    </>
  );
}
