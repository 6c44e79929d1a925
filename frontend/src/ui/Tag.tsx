import type { ReactNode } from "react";
import classes from "./ui.module.css";

export type Tone = "neutral" | "info" | "good" | "caution" | "bad";

type Props = { tone?: Tone; title?: string; children: ReactNode };

export function Tag({ tone = "neutral", title, children }: Props) {
  return (
    <span className={classes.tag} data-tone={tone} title={title}>
      {children}
    </span>
  );
}
