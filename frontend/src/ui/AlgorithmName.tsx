import type { Algorithm } from "../api/types";
import { algorithmStyle, MARKERS } from "../chart/algorithmStyle";
import classes from "./ui.module.css";

type Props = { algorithm: Pick<Algorithm, "id" | "label" | "warning"> };

/** An algorithm's name, with its marker from the charts and with any security warning. */
export function AlgorithmName({ algorithm }: Props) {
  const { color, symbol } = algorithmStyle(algorithm.id);
  return (
    <span className={classes.algorithm}>
      <svg width="10" height="10" viewBox="0 0 12 12" aria-hidden="true">
        <path d={MARKERS[symbol]} fill={color} />
      </svg>
      <span>
        {algorithm.label}
        {algorithm.warning && <span className={classes.warning}> {algorithm.warning}</span>}
      </span>
    </span>
  );
}
