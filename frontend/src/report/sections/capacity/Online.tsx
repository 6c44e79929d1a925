import { Button, Text } from "@mantine/core";
import { count, PLAIN } from "../../../format/numbers";
import { DataTable } from "../../../ui/DataTable";
import { figureColumn, TIMED_COLUMN } from "../../columns";
import { Section } from "../../parts";
import { reasonColumn } from "../../reasons";
import { useScope } from "../../scope";
import { optionsOf, setting } from "../../whatIfs/values";

const LEAD =
  "Compact denial (RFC 9824) keeps NXDOMAIN small by signing each denial as the query arrives. Every server then needs the private key, and the CPU to use it.";

export function Online() {
  const { report, within, source, change } = useScope();
  const rows = within(report.online);
  const [first] = rows;
  if (!first) {
    return (
      source &&
      "compact" in optionsOf("verdict_denial", report) && (
        <div className="screen-only">
          <Section id="online" lead={LEAD}>
            <div>
              <Button
                variant="default"
                size="xs"
                onClick={() => change(setting("verdict_denial", "compact", report))}
              >
                Show the report under compact denial
              </Button>
            </div>
          </Section>
        </div>
      )
    );
  }
  const planned = rows.some((row) => row.signatures_per_second);
  return (
    <Section id="online" lead={LEAD} assumptions="online">
      <DataTable
        label="Signing while answering"
        rows={rows}
        columns={[
          TIMED_COLUMN,
          figureColumn("Signatures a query", rows, (row) => row.signatures_per_query, PLAIN),
          planned &&
            figureColumn("Signatures a second", rows, (row) => row.signatures_per_second, PLAIN),
          figureColumn("One core signs a second", rows, (row) => row.signs_per_core_second, PLAIN),
          planned && figureColumn("Cores kept busy", rows, (row) => row.cores, PLAIN),
          reasonColumn(rows),
        ]}
      />
      <Text size="sm">
        An attacker can ask for random names, and each one needs a new signature. This is the cost
        of {count(first.flood_queries_per_second)} such queries a second.
      </Text>
      <DataTable
        label="A flood of random names"
        rows={rows}
        columns={[
          TIMED_COLUMN,
          figureColumn(
            "Signatures a second",
            rows,
            (row) => row.flood_signatures_per_second,
            PLAIN,
          ),
          figureColumn("Cores kept busy", rows, (row) => row.flood_cores, PLAIN),
          figureColumn(
            "Queries a second that fill one core",
            rows,
            (row) => row.flood_queries_per_core,
            PLAIN,
          ),
        ]}
      />
    </Section>
  );
}
