import { Button, Group } from "@mantine/core";
import { useRef } from "react";
import type { Zone } from "../api/types";
import { uploadZone } from "../api/zones";
import { PasteBox } from "../start/PasteBox";
import { asFile, markPasted, usePaste } from "../start/paste";
import { Failure } from "../ui/Failure";
import { Form } from "../ui/Form";
import { useReplaceZone } from "./useReplaceZone";

function selectLine(box: HTMLTextAreaElement, line: number) {
  const lines = box.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
  box.focus();
  box.setSelectionRange(start, start + (lines[line - 1]?.length ?? 0));
  box.scrollTop = (box.scrollHeight * (line - 3)) / lines.length;
}

/** The text of a paste that was refused. Sending it again replaces the refused zone. */
export function CorrectPaste({ zone, line }: { zone: Zone; line: number | null }) {
  const [text, setText] = usePaste();
  const box = useRef<HTMLTextAreaElement>(null);
  const send = useReplaceZone(zone, async () => {
    const added = await uploadZone(asFile(text), { origin: zone.origin ?? undefined });
    markPasted(added.id);
    return added;
  });
  return (
    <Form onSubmit={send.run}>
      <PasteBox ref={box} label="Correct the text" rows={12} value={text} onChange={setText} />
      <Failure error={send.error} retry={send.retry} />
      <Group gap="xs">
        <Button type="submit" disabled={!text.trim()} loading={send.isPending}>
          Read this zone
        </Button>
        {line !== null && (
          <Button variant="default" onClick={() => box.current && selectLine(box.current, line)}>
            Go to line {line}
          </Button>
        )}
      </Group>
    </Form>
  );
}
