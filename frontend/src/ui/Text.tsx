import type { CSSProperties, ReactNode } from "react";
import classes from "./ui.module.css";

/** A second, quieter line under a value. */
export function Aside({ children, inline }: { children: ReactNode; inline?: boolean }) {
  return (
    <span className={classes.aside} data-inline={inline}>
      {children}
    </span>
  );
}

export function Bullets({ items }: { items: readonly string[] }) {
  return (
    <ul className={classes.list}>
      {[...new Set(items)].map((item) => (
        <li key={item}>{item}</li>
      ))}
    </ul>
  );
}

type FactsProps = { facts: Record<string, ReactNode>; least?: string };

/** Named values in a grid. Those that are null or false are left out. */
export function Facts({ facts, least = "8.5rem" }: FactsProps) {
  return (
    <dl className={classes.facts} style={{ "--least": least } as CSSProperties}>
      {Object.entries(facts)
        .filter(([, value]) => value !== null && value !== undefined && value !== false)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
