import { Switch, Text, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { type ReactNode, useState } from "react";
import classes from "./report.module.css";
import { useScope } from "./scope";
import { WHAT_IFS, type WhatIfOf } from "./whatIfs";

const TYPING_PAUSE_MS = 250;

/** Sets a section's what-ifs apart from its findings. */
export function Controls({ label, children }: { label: string; children: ReactNode }) {
  return (
    <fieldset className={classes.controls} aria-label={label} disabled={!useScope().source}>
      {children}
    </fieldset>
  );
}

type NumberProps = {
  name: WhatIfOf<number>;
  unit?: string;
  hint?: string;
  /** What to show when the what-if was not given and has no default. */
  fallback?: number;
  /** Replaces the usual change of this one what-if. */
  onCommit?: (value: string | undefined) => void;
  bare?: boolean;
};

/** Applies as it is typed. Emptying it brings the default back. */
export function NumberWhatIf({ name, unit, hint, fallback, onCommit, bare }: NumberProps) {
  const { report, view, change, refusal } = useScope();
  const [draft, setDraft] = useState<string | null>(null);
  const commit = useDebouncedCallback((text: string) => {
    const value = text.trim() || undefined;
    if (onCommit) onCommit(value);
    else change({ [name]: value });
  }, TYPING_PAUSE_MS);
  const fault = refusal?.errors.find((error) => error.field === name)?.message;
  const unitWidth = unit && `${unit.length * 0.42 + 1.2}rem`;
  return (
    <TextInput
      size="xs"
      inputMode="decimal"
      autoComplete="off"
      className={bare ? classes.bareInput : undefined}
      label={bare ? undefined : WHAT_IFS[name]}
      aria-label={unit ? `${WHAT_IFS[name]} (${unit})` : WHAT_IFS[name]}
      description={hint}
      error={bare ? Boolean(fault) : fault}
      value={draft ?? view[name] ?? String(report.what_if[name] ?? fallback ?? "")}
      rightSectionWidth={unitWidth}
      rightSectionPointerEvents="none"
      rightSection={
        unit && (
          <Text size="xs" c="dimmed">
            {unit}
          </Text>
        )
      }
      onChange={(event) => {
        setDraft(event.currentTarget.value);
        commit(event.currentTarget.value);
      }}
      onKeyDown={(event) => event.key === "Enter" && commit.flush()}
      onBlur={() => {
        commit.flush();
        setDraft(null);
      }}
    />
  );
}

export function SwitchWhatIf({ name }: { name: WhatIfOf<boolean> }) {
  const { view, change } = useScope();
  return (
    <Switch
      size="xs"
      className={classes.switch}
      label={WHAT_IFS[name]}
      checked={view[name] === "true"}
      onChange={(event) => change({ [name]: event.currentTarget.checked ? "true" : undefined })}
    />
  );
}
