import { Button, Group, TextInput } from "@mantine/core";
import { useClipboard } from "@mantine/hooks";
import { IconCheck, IconCopy } from "@tabler/icons-react";

export function Copyable({ label, value }: { label: string; value: string }) {
  const clipboard = useClipboard();
  const Icon = clipboard.copied ? IconCheck : IconCopy;
  return (
    <Group gap="xs" align="flex-start" wrap="nowrap">
      <TextInput
        aria-label={label}
        value={value}
        readOnly
        flex={1}
        onFocus={(event) => event.currentTarget.select()}
        // Browsers give the clipboard only to HTTPS pages and to localhost.
        error={clipboard.error && "The browser refused. Select the text and copy it."}
      />
      <Button leftSection={<Icon size={16} aria-hidden />} onClick={() => clipboard.copy(value)}>
        {clipboard.copied ? "Copied" : "Copy"}
      </Button>
    </Group>
  );
}
