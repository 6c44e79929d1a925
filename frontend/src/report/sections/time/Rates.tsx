import { PLAIN, SECONDS } from "../../../format/numbers";
import { DataTable } from "../../../ui/DataTable";
import { ALGORITHM_COLUMN, figureColumn } from "../../columns";
import { Section } from "../../parts";
import { useScope } from "../../scope";
import { Controls } from "../../whatIfs/Controls";

export function Rates() {
  const { report, within, source } = useScope();
  const rows = within(report.rate_estimates);
  if (!source && rows.length === 0) return null;
  return (
    <Section
      id="rates"
      lead="Take the rates from the data sheet of an HSM (a hardware signer) or from a paper, and the verdict is checked against them. These times are estimates, so they are never set in a ratio with measured ones."
      assumptions="rate_estimates"
    >
      <Controls group="Known rates" />
      {rows.length > 0 && (
        <DataTable
          label="Times from known rates"
          rows={rows}
          columns={[
            ALGORITHM_COLUMN,
            figureColumn("Signatures a second", rows, (row) => row.signs_per_second, PLAIN),
            figureColumn("Validations a second", rows, (row) => row.verifies_per_second, PLAIN),
            figureColumn("Signing the zone", rows, (row) => row.sign_seconds, SECONDS),
            figureColumn("Validating it", rows, (row) => row.verify_seconds, SECONDS),
            {
              title: "Source",
              kind: "prose",
              cell: ({ source, citation }) =>
                source === "given" ? "Given as a what-if" : citation,
            },
          ]}
        />
      )}
    </Section>
  );
}
