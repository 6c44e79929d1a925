import { Text } from "@mantine/core";
import { IconAlertTriangle, IconCircleCheck, IconCircleX } from "@tabler/icons-react";
import type { Schemas } from "../../api/types";
import { usePrinting } from "../../shell/printing";
import { Disclosure } from "../../ui/Disclosure";
import { Tag, type Tone } from "../../ui/Tag";
import { Aside } from "../../ui/Text";
import { Controls, NumberWhatIf, SwitchWhatIf } from "../controls";
import { Named, NoResults, Section } from "../parts";
import classes from "../report.module.css";
import { useScope } from "../scope";

type Verdict = Schemas["Verdict"];

/** Best first. */
export const OUTCOMES = {
  works: { label: "Works", tone: "good", Icon: IconCircleCheck },
  "works-with-costs": { label: "Works with costs", tone: "caution", Icon: IconAlertTriangle },
  fails: { label: "Fails", tone: "bad", Icon: IconCircleX },
} as const satisfies Record<Verdict["outcome"], unknown>;

const RESULT_TONES: Record<Schemas["Check"]["result"], Tone> = {
  passed: "good",
  failed: "bad",
  waived: "caution",
  unchecked: "neutral",
};

export function OutcomeTag({ verdict }: { verdict: Verdict }) {
  const { finished } = useScope().report.progress;
  const { label, tone, Icon } = OUTCOMES[verdict.outcome];
  // Until its first round is in, only a failure is certain.
  if (!finished && !verdict.complete && verdict.outcome !== "fails")
    return <Tag>Not yet known</Tag>;
  return (
    <>
      <Tag tone={tone}>
        <Icon size={14} aria-hidden />
        {label}
      </Tag>
      {!verdict.complete && <Aside>not all limits checked</Aside>}
    </>
  );
}

export function Verdicts() {
  const { report, within } = useScope();
  const printing = usePrinting();
  const verdicts = within(report.verdicts);
  return (
    <Section id="verdicts" lead={report.today?.description} assumptions="verdicts">
      {verdicts.length === 0 && <NoResults />}
      <div>
        {verdicts.map((verdict) => (
          <VerdictRow key={verdict.algorithm} verdict={verdict} />
        ))}
      </div>
      <Disclosure summary={printing ? "Limits" : "Change the limits"} printed>
        <Controls label="Limits">
          <NumberWhatIf name="window_minutes" unit="min" hint="A full signing must fit in it" />
          <NumberWhatIf name="max_tcp_percent" unit="%" hint="Under the traffic mix below" />
          <NumberWhatIf name="max_signature_bytes" unit="bytes" />
          <NumberWhatIf name="min_signs_per_second" unit="a second" hint="On one core" />
          <NumberWhatIf name="min_verifies_per_second" unit="a second" hint="On one core" />
          <SwitchWhatIf name="allow_unsendable" />
          <SwitchWhatIf name="allow_weakened" />
        </Controls>
      </Disclosure>
    </Section>
  );
}

function VerdictRow({ verdict }: { verdict: Verdict }) {
  const label = useScope().label(verdict.algorithm);
  const failed = verdict.checks.filter(({ result }) => result === "failed").map(({ text }) => text);
  const others = verdict.reasons.filter((reason) => !failed.includes(reason));
  const costs = verdict.outcome === "works-with-costs" && `Costs: ${verdict.costs.join("; ")}.`;
  return (
    <article className={classes.verdict} aria-label={`Verdict on ${label}`}>
      <header>
        <h3>
          <Named id={verdict.algorithm} />
        </h3>
        <div>
          <OutcomeTag verdict={verdict} />
        </div>
      </header>
      <div>
        <Text size="sm">
          <strong>{costs || failed.join(" ")}</strong> {others.join(" ")}
        </Text>
        <Disclosure summary="Each limit" name={`Each limit, for ${label}`}>
          <dl className={classes.checks}>
            {verdict.checks.map((check) => (
              <div key={check.limit}>
                <dt>
                  <Tag tone={RESULT_TONES[check.result]}>{check.result}</Tag> {check.label}
                </dt>
                <dd>
                  {check.text} {check.basis && <Tag>{check.basis}</Tag>}
                </dd>
              </div>
            ))}
          </dl>
        </Disclosure>
      </div>
    </article>
  );
}
