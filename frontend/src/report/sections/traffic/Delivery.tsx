import { Text, Title } from "@mantine/core";
import type { Schemas } from "../../../api/types";
import { Chart } from "../../../chart/Chart";
import { exactBytes } from "../../../format/numbers";
import { CLASSES, entries } from "../../../format/words";
import { Choice } from "../../../ui/Choice";
import { type Column, DataTable } from "../../../ui/DataTable";
import { Aside } from "../../../ui/Text";
import { ALGORITHM_COLUMN, basesOf, MISSING, shareColumn } from "../../columns";
import { FitTag, NoResults, Section } from "../../parts";
import { useDisplay, useScope } from "../../scope";
import { Controls } from "../../whatIfs/Controls";
import { drawExchanges, ExchangeCell, METHODS } from "../exchanges";
import { classesOf } from "../fit/Fit";

export function Delivery() {
  const { report, within } = useScope();
  return (
    <Section
      id="delivery"
      lead="What it costs a resolver to fetch a response that does not fit. ARRF, which fetches it in pieces over UDP, is a research proposal, not a standard."
      assumptions="delivery"
    >
      <Controls group="Network path" />
      {within(report.delivery).length ? <Responses /> : <NoResults />}
    </Section>
  );
}

function Responses() {
  const scope = useScope();
  const { report, within, chartLabel } = scope;
  // NXDOMAIN has the most signatures, and every zone gives it.
  const chosen = useDisplay("response", classesOf(scope), "nxdomain");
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
          <Title order={3}>MTL under other conditions</Title>
          <Text size="sm" c="dimmed">
            The same response when the ladder, MTL's one large signature, is sent more or less
            often. None of these is a standard.
          </Text>
          <DataTable
            label="MTL proposals"
            rows={proposals}
            columns={[
              ALGORITHM_COLUMN,
              { title: "Condition", kind: "prose", cell: (row) => row.description },
              shareColumn("Over TCP", proposals, (row) => row.tcp_share),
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
