import {
  IconAlertTriangle,
  IconCircleCheck,
  IconCircleX,
  IconHelpCircle,
} from "@tabler/icons-react";
import type { Schemas } from "../../api/types";
import { Tag } from "../../ui/Tag";
import { useScope } from "../scope";

export type Verdict = Schemas["Verdict"];
export type Question = keyof Verdict["questions"];

export const QUESTIONS: Record<Question, { title: string; meaning: string }> = {
  fits: { title: "Does it fit?", meaning: "Few enough queries need TCP" },
  fast_enough: { title: "Is it fast enough?", meaning: "To sign in time, and to validate" },
  deployable: { title: "Can it be deployed?", meaning: "Today's resolvers validate it" },
  secure: { title: "Is it secure?", meaning: "The algorithm itself is sound" },
};

export const ANSWERS = {
  yes: { label: "Yes", tone: "good", Icon: IconCircleCheck },
  no: { label: "No", tone: "bad", Icon: IconCircleX },
  unknown: { label: "Unknown", tone: "neutral", Icon: IconHelpCircle },
} as const satisfies Record<Verdict["questions"][Question], unknown>;

export const OUTCOMES = {
  works: { label: "Works", tone: "good", Icon: IconCircleCheck },
  "works-with-costs": { label: "Works with costs", tone: "caution", Icon: IconAlertTriangle },
  fails: { label: "Fails", tone: "bad", Icon: IconCircleX },
} as const satisfies Record<Verdict["outcome"], unknown>;

export function OutcomeTag({ verdict }: { verdict: Verdict }) {
  const { finished } = useScope().report.progress;
  const { label, tone, Icon } = OUTCOMES[verdict.outcome];
  // While a limit is still waiting for its measurement, only a failure is certain.
  if (!finished && !verdict.complete && verdict.outcome !== "fails") {
    return <Tag>Not yet known</Tag>;
  }
  return (
    <Tag tone={tone}>
      <Icon size={14} aria-hidden />
      {label}
    </Tag>
  );
}
