import type { ReactNode } from "react";
import classes from "./ui.module.css";

type Props = {
  onSubmit: () => void;
  /** Lays the fields out side by side, as far as there is room. */
  inline?: boolean;
  children: ReactNode;
};

/** A form that the page sends itself, and whose faults the page words itself. */
export function Form({ onSubmit, inline, children }: Props) {
  return (
    <form
      noValidate
      className={classes.form}
      data-inline={inline || undefined}
      onSubmit={(event) => {
        event.preventDefault();
        // React passes a dialog's events up to whatever opened it, which may be another form.
        event.stopPropagation();
        onSubmit();
      }}
    >
      {children}
    </form>
  );
}
