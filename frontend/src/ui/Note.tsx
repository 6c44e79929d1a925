import { IconAlertTriangle, IconCircleCheck, IconInfoCircle } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Tone } from "./Tag";
import classes from "./ui.module.css";

const ICONS = {
  neutral: IconInfoCircle,
  info: IconInfoCircle,
  good: IconCircleCheck,
  caution: IconAlertTriangle,
  bad: IconAlertTriangle,
};

type Props = { tone?: Tone; title?: string; children?: ReactNode };

export function Note({ tone = "neutral", title, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div className={classes.note} data-tone={tone} role={tone === "bad" ? "alert" : "note"}>
      <Icon size={18} aria-hidden />
      <div>
        {title && <strong>{title}</strong>}
        <div>{children}</div>
      </div>
    </div>
  );
}
