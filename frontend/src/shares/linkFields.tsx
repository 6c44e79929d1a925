import { Textarea, TextInput } from "@mantine/core";
import type { Schemas } from "../api/types";
import { Choice } from "../ui/Choice";

const DAY_SECONDS = 86_400;
export const USUAL_DAYS = 30;
const LIFETIMES = [
  [1, "1 day"],
  [7, "7 days"],
  [USUAL_DAYS, `${USUAL_DAYS} days`],
  [0, "No expiry"],
] as const;

export const LINK_LABELS = {
  expires_in_seconds: "Lasts",
  label: "Label",
  note: "Note for the reader",
  view: "The view",
};

export const expiryOf = (days: number) => ({ expires_in_seconds: days * DAY_SECONDS || null });

type LifetimeProps = { days: number | undefined; onChange: (days: number) => void };

export function Lifetime({ days, onChange }: LifetimeProps) {
  const label = LINK_LABELS.expires_in_seconds;
  return <Choice label={label} value={days} options={LIFETIMES} onChange={onChange} />;
}

export type Words = { label: string; note: string };

export const wordsOf = (link?: Schemas["Share"]): Words => ({
  label: link?.label ?? "",
  note: link?.note ?? "",
});

export const wordingOf = ({ label, note }: Words) => ({
  label: label.trim() || null,
  note: note.trim() || null,
});

export function Wording({ value, onChange }: { value: Words; onChange: (words: Words) => void }) {
  return (
    <>
      <TextInput
        label={LINK_LABELS.label}
        placeholder="Who it is for"
        description="Optional. It is shown under Links, and never to the reader."
        value={value.label}
        onChange={(event) => onChange({ ...value, label: event.currentTarget.value })}
      />
      <Textarea
        label={LINK_LABELS.note}
        description="Optional. It heads the report, in place of the study's own note."
        rows={2}
        value={value.note}
        onChange={(event) => onChange({ ...value, note: event.currentTarget.value })}
      />
    </>
  );
}
