import type { ReactNode } from "react";
import classes from "./bar.module.css";

/** The foot of a long panel. On a wide screen it stays in view. Its first child takes the spare room. */
export function ActionBar({ children }: { children: ReactNode }) {
  return <div className={`${classes.bar} screen-only`}>{children}</div>;
}
