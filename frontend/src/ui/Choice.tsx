import { useId } from "react";
import classes from "./ui.module.css";

type Props<Value> = {
  label: string;
  value: Value | undefined;
  options: readonly (readonly [value: Value, label: string])[];
  onChange: (value: Value) => void;
};

/** A row of radio buttons that wraps on a phone. With no `value`, none of them is chosen. */
export function Choice<Value extends string | number>(props: Props<Value>) {
  const id = useId();
  return (
    <div className={`${classes.choice} screen-only`} role="radiogroup" aria-labelledby={id}>
      <span id={id}>{props.label}</span>
      <span className={classes.options}>
        {props.options.map(([value, label]) => (
          <label key={value}>
            <input
              type="radio"
              name={id}
              checked={value === props.value}
              onChange={() => props.onChange(value)}
            />
            {label}
          </label>
        ))}
      </span>
    </div>
  );
}
