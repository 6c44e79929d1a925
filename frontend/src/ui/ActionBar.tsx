import type { ReactNode } from "react";
import classes from "./bar.module.css";

type Props = {
  /** Keeps it in view on a narrow screen as well, where it takes much of the room. */
  onPhoneToo?: boolean;
  children: ReactNode;
};

/** The foot of a long panel. On a wide screen it stays in view. Its first child takes the spare room. */
export function ActionBar({ children, onPhoneToo }: Props) {
  return (
    <div className={`${classes.bar} screen-only`} data-phone={onPhoneToo}>
      {children}
    </div>
  );
}
