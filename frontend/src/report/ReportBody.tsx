import type { Report } from "../api/types";
import { ChartSubject } from "../chart/Chart";
import { count, plural } from "../format/numbers";
import { DENIALS, zoneTitle } from "../format/words";
import { Note } from "../ui/Note";
import { Contents } from "./Contents";
import classes from "./report.module.css";
import { type Scope, ScopeContext } from "./scope";
import { Budget } from "./sections/Budget";
import { Comparison } from "./sections/Comparison";
import { Delivery } from "./sections/Delivery";
import { Fit } from "./sections/Fit";
import { Lab } from "./sections/Lab";
import { Method } from "./sections/Method";
import { Operations } from "./sections/Operations";
import { Rollovers } from "./sections/Rollovers";
import { Size } from "./sections/Size";
import { Time } from "./sections/Time";
import { Traffic } from "./sections/Traffic";
import { Verdicts } from "./sections/Verdicts";
import { Toolbar } from "./Toolbar";

/** The zone and the size of the study, in a line under the heading. */
export function describeStudy({ zone, plan, cells }: Report): string {
  const signatures = plan.denials.length === 1 && cells[0]?.signatures;
  const denials = plan.denials.map((denial) => DENIALS[denial]).join(", ");
  return [
    plural(zone.records, "record"),
    zone.delegations > 0 && plural(zone.delegations, "delegation"),
    signatures ? `${plural(signatures, "signature")} under ${denials}` : denials,
    `${plural(plan.rounds, "round")} in ${plan.mode} mode`,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** Everything under a report's heading, the same for its owner and for a colleague. */
export function ReportBody({ scope, busy }: { scope: Scope; busy: boolean }) {
  const { report, denial, cpuLevel } = scope;
  const { udp_size, cookies } = report.what_if;
  const setting = `${DENIALS[denial]}, CPU level ${cpuLevel}, UDP limit ${count(udp_size)} bytes${cookies ? " with cookies" : ""}`;
  const zone = zoneTitle(report);
  return (
    <ScopeContext value={scope}>
      <ChartSubject value={`${zone}: ${setting}.`}>
        <div className={classes.layout}>
          <Contents />
          <div className={classes.sections}>
            {scope.source && <Toolbar busy={busy} />}
            <p className="print-only">Shown for {setting}.</p>
            {report.notices.map((notice) => (
              <Note key={notice.kind + notice.message} tone="caution">
                {notice.message} {notice.remedy}
              </Note>
            ))}
            <Verdicts />
            <Comparison />
            <Time />
            <Size />
            <Fit />
            <Budget />
            <Rollovers />
            <Traffic />
            <Delivery />
            <Operations />
            <Lab />
            <Method />
          </div>
        </div>
      </ChartSubject>
    </ScopeContext>
  );
}
