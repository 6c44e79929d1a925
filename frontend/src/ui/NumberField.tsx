import { Text, TextInput, type TextInputProps } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { useState } from "react";
import { type NumberRules, readBack, readNumber } from "./typedNumber";

const TYPING_PAUSE_MS = 400;

type Shared = NumberRules & Omit<TextInputProps, "value" | "onChange">;

type FieldProps = Shared & { value: string; onChange: (text: string) => void };

/** A number in a form. The form keeps the text as typed, and reads it with `readNumber`. */
export function NumberField({ value, onChange, whole, unit, ...input }: FieldProps) {
  const rules = { whole, unit };
  return (
    <TextInput
      inputMode={whole ? "numeric" : "decimal"}
      autoComplete="off"
      rightSectionWidth={unit && `${unit.length * 0.42 + 1.2}rem`}
      rightSectionPointerEvents="none"
      rightSection={
        unit && (
          <Text size="xs" c="dimmed">
            {unit}
          </Text>
        )
      }
      {...input}
      description={readBack(value, rules) ?? input.description}
      error={readNumber(value, rules).fault ?? input.error}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}

type LiveProps = Shared & {
  /** The value in force. */
  value: string;
  /**
   * Receives plain digits, or undefined once the field is emptied. `continued` says that the same
   * spell of typing has already been applied once, so the new value should replace it in history.
   */
  onCommit: (value: string | undefined, continued: boolean) => void;
};

/** A number that applies after a pause in typing. Text that is no number stays, with its fault. */
export function LiveNumberField({ value, onCommit, ...field }: LiveProps) {
  const [typed, setTyped] = useState<string>();
  // What this spell of typing applied last; the empty string if it emptied the field.
  const [applied, setApplied] = useState<string>();
  const [seen, setSeen] = useState(value);
  const forget = () => {
    setTyped(undefined);
    setApplied(undefined);
  };
  const commit = useDebouncedCallback((text: string) => {
    const reading = readNumber(text, field);
    const plain = reading.value?.toString();
    if (reading.fault || (plain ?? "") === (applied ?? value)) return;
    setApplied(plain ?? "");
    onCommit(plain, applied !== undefined);
  }, TYPING_PAUSE_MS);
  if (value !== seen) {
    setSeen(value);
    // A change that came from elsewhere, such as Back or Reset, replaces what was typed.
    if (applied !== "" && value !== applied) forget();
  }
  const finish = () => {
    commit.flush();
    if (readNumber(typed ?? "", field).fault || readBack(typed ?? "", field)) setApplied(undefined);
    else forget();
  };
  return (
    <NumberField
      {...field}
      value={typed ?? value}
      onChange={(text) => {
        setTyped(text);
        commit(text);
      }}
      onKeyDown={(event) => event.key === "Enter" && finish()}
      onBlur={finish}
    />
  );
}
