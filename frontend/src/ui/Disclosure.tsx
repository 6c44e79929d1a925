import { type ReactNode, useState } from "react";
import { usePrinting } from "../shell/printing";
import classes from "./ui.module.css";

type Props = {
  summary: string;
  /** A fuller name for screen readers, for a page on which many summaries read alike. */
  name?: string;
  open?: boolean;
  /** Whether it is printed open even while it is closed on the screen. */
  printed?: boolean;
  children: ReactNode;
};

export function Disclosure({ summary, name, open = false, printed = false, children }: Props) {
  const [chosen, setChosen] = useState(open);
  const printing = usePrinting();
  const shown = chosen || (printing && printed);
  return (
    <details className={`${classes.disclosure} ${shown ? "" : "screen-only"}`} open={shown}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button to browsers */}
      <summary
        aria-label={name}
        onClick={(event) => {
          event.preventDefault();
          setChosen(!chosen);
        }}
      >
        {summary}
      </summary>
      {shown && <div>{children}</div>}
    </details>
  );
}
