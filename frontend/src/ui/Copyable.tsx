import { Button, Group, TextInput } from "@mantine/core";
import { useTimeout } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";
import { useRef, useState } from "react";

const CONFIRMATION_MS = 2000;

/** Copies an input's text, and says whether the browser allowed it. */
async function copyFrom(input: HTMLInputElement): Promise<boolean> {
  input.select();
  // Browsers offer `navigator.clipboard` only over HTTPS and on localhost.
  if (!navigator.clipboard) return document.execCommand("copy");
  return navigator.clipboard.writeText(input.value).then(
    () => true,
    () => false,
  );
}

export function Copyable({ label, value }: { label: string; value: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [copied, setCopied] = useState<boolean>();
  const confirmation = useTimeout(() => setCopied(undefined), CONFIRMATION_MS);
  const copy = async () => {
    const allowed = input.current !== null && (await copyFrom(input.current));
    setCopied(allowed);
    if (allowed) confirmation.start();
  };
  const Icon = copied ? IconCheck : IconCopy;
  return (
    <Group gap="xs" align="flex-start" wrap="nowrap">
      <TextInput
        ref={input}
        aria-label={label}
        value={value}
        readOnly
        flex={1}
        onFocus={(event) => event.currentTarget.select()}
        error={copied === false && "The browser refused. The text is selected: copy it yourself."}
      />
      <Button leftSection={<Icon size={16} aria-hidden />} onClick={copy}>
        {copied ? "Copied" : "Copy"}
      </Button>
    </Group>
  );
}
