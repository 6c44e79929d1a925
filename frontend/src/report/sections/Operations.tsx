import type { Schemas } from "../../api/types";
import { BYTES, PLAIN, SECONDS } from "../../format/numbers";
import { DataTable } from "../../ui/DataTable";
import { Controls, NumberWhatIf } from "../controls";
import { ALGORITHM_COLUMN, figureColumn, NoResults, reasonColumn, Section } from "../parts";
import { useScope } from "../scope";

export function Operations() {
  const { report, within } = useScope();
  const rows: Schemas["Operations"][] = within(report.operations);
  return (
    <Section
      id="operations"
      lead="The work of keeping the zone signed. Say how long your own signer takes over this zone, and the times are projected onto it."
      assumptions="operations"
    >
      <Controls label="Signing policy">
        <NumberWhatIf name="signature_lifetime_days" unit="days" />
        <NumberWhatIf name="refresh_days" unit="days" />
        <NumberWhatIf name="daily_change_percent" unit="%" />
        <NumberWhatIf name="window_minutes" unit="min" />
        <NumberWhatIf name="own_signer_seconds" unit="s" />
        <NumberWhatIf name="own_signer_threads" />
      </Controls>
      {rows.length === 0 ? (
        <NoResults />
      ) : (
        <DataTable
          label="Daily operations"
          rows={rows}
          columns={[
            ALGORITHM_COLUMN,
            figureColumn("Signatures a day", rows, (row) => row.signatures_per_day, PLAIN),
            figureColumn("CPU time a day", rows, (row) => row.cpu_seconds_per_day, SECONDS),
            figureColumn("IXFR a day", rows, (row) => row.ixfr_bytes_per_day, BYTES),
            figureColumn("Cores to meet the window", rows, (row) => row.cores_needed, PLAIN),
            report.what_if.own_signer_seconds !== null &&
              figureColumn("On your signer", rows, (row) => row.projected_seconds, SECONDS),
            reasonColumn(rows),
          ]}
        />
      )}
    </Section>
  );
}
