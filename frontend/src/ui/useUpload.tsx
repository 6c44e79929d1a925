import { Button, Stack } from "@mantine/core";
import { useEffect, useState } from "react";
import type { Watch } from "../api/upload";
import { bytes } from "../format/numbers";
import { Meter } from "./Meter";

type Sending = { name: string; sent: number; total: number; stop: AbortController };

/** Asks before the tab is closed or reloaded while `active`, since that would end an upload. */
export function useLeaveWarning(active: boolean) {
  useEffect(() => {
    if (!active) return;
    const warn = (event: Event) => event.preventDefault();
    window.addEventListener("beforeunload", warn);
    return () => window.removeEventListener("beforeunload", warn);
  }, [active]);
}

/**
 * Shows the progress of one upload at a time. `track` runs the upload, and returns undefined if the
 * user cancelled it. `progress` is empty between uploads.
 */
export function useUpload() {
  const [sending, setSending] = useState<Sending>();
  useLeaveWarning(sending !== undefined);
  async function track<Created>(files: readonly File[], send: (watch: Watch) => Promise<Created>) {
    const stop = new AbortController();
    const name = files.map((file) => file.name).join(", ");
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const onProgress = (sent: number) =>
      setSending({ name, total, stop, sent: Math.min(sent, total) });
    onProgress(0);
    try {
      return await send({ onProgress, signal: stop.signal });
    } catch (error) {
      if (!stop.signal.aborted) throw error;
    } finally {
      setSending(undefined);
    }
  }
  const progress = sending && (
    <Stack>
      <Meter
        label={`Uploading ${sending.name}`}
        share={sending.sent / (sending.total || 1)}
        detail={`${bytes(sending.sent)} of ${bytes(sending.total)}`}
      />
      <Button variant="default" onClick={() => sending.stop.abort()}>
        Cancel the upload
      </Button>
    </Stack>
  );
  return { track, progress };
}
