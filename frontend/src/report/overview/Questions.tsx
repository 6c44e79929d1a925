import { Anchor } from "@mantine/core";
import type { ReactNode } from "react";
import { plural } from "../../format/numbers";
import { entries } from "../../format/words";
import { Aside } from "../../ui/Text";
import { Apply, Named, SectionLink } from "../parts";
import { useScope } from "../scope";
import { explainer } from "../terms";
import { ANSWERS, OutcomeTag, QUESTIONS, type Verdict } from "./answers";
import classes from "./overview.module.css";
import { useShortlist } from "./shortlist";

const LAST_COLUMN = "What would change it";

/** The grid of the four questions, with a row for each algorithm. */
export function Questions() {
  const { change, label } = useScope();
  const { verdicts, hidden, long } = useShortlist();
  const explain = explainer();
  if (verdicts.length === 0) return null;
  return (
    <section className={classes.questions} aria-label="Four questions">
      <table aria-label="Four questions about each algorithm">
        <thead>
          <tr>
            <th scope="col">
              In this study <Aside>Best first</Aside>
            </th>
            {Object.values(QUESTIONS).map(({ title, meaning }) => (
              <th key={title} scope="col">
                {title} <Aside>{meaning}</Aside>
              </th>
            ))}
            <th scope="col">
              {LAST_COLUMN} <Aside>Each remedy was checked</Aside>
            </th>
          </tr>
        </thead>
        <tbody>
          {verdicts.map((verdict) => (
            <tr key={verdict.algorithm}>
              <th scope="row">
                <div className={classes.subject}>
                  <Named id={verdict.algorithm} /> <OutcomeTag verdict={verdict} />
                </div>
              </th>
              {entries(QUESTIONS).map(([question, { title }]) => (
                <td key={question} data-title={title}>
                  <Answer answer={verdict.questions[question]}>
                    {explain(verdict.because[question] ?? "")}
                  </Answer>
                </td>
              ))}
              <td data-title={LAST_COLUMN}>
                <FirstChange verdict={verdict} label={label(verdict.algorithm)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {hidden > 0 && (
        <p className={`${classes.small} print-only`}>
          The full report has {plural(hidden, "more algorithm")}.
        </p>
      )}
      {long && (
        <Anchor
          component="button"
          className={`${classes.small} screen-only`}
          onClick={() => change({ rows: hidden ? "all" : undefined })}
        >
          {hidden ? `Show ${plural(hidden, "more algorithm")}` : "Show only the best"}
        </Anchor>
      )}
    </section>
  );
}

function Answer({ answer, children }: { answer: keyof typeof ANSWERS; children: ReactNode }) {
  const { label, tone, Icon } = ANSWERS[answer];
  return (
    <div className={classes.answer} data-tone={tone}>
      <Icon size={17} aria-hidden />
      <div>
        <strong>{label}.</strong> {children}
      </div>
    </div>
  );
}

/** The smallest remedy for a failure, or else the nearest tipping point. Verdicts has the rest. */
function FirstChange({ verdict, label }: { verdict: Verdict; label: string }) {
  const { remedies, tipping_points } = verdict;
  const [remedy] = remedies;
  const first = remedy ?? tipping_points[0];
  const others = remedies.length + tipping_points.length - 1;
  if (!first) return null;
  return (
    <>
      {first.text}{" "}
      {remedy && (
        <Apply choice={remedy} name={`Apply to ${label}: ${remedy.text}`}>
          Apply
        </Apply>
      )}{" "}
      {others > 0 && <SectionLink id="verdicts">{`${others}\u00a0more`}</SectionLink>}
    </>
  );
}
