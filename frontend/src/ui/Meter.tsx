import { Group, Progress, Text } from "@mantine/core";
import type { Activity } from "../api/types";
import { percent } from "../format/numbers";

type Props = { label: string; share: number | null; detail?: string };

/** A progress bar. It is not animated, because the browser may share a CPU with a measurement. */
export function Meter({ label, share, detail }: Props) {
  return (
    <div>
      <Group justify="space-between" gap="0 1rem" mb={6}>
        <Text size="sm" fw={550} role="status">
          {label}
        </Text>
        <Text size="sm" c="dimmed">
          {detail ?? (share !== null && percent(Math.round(share * 100) / 100))}
        </Text>
      </Group>
      <Progress value={Math.round((share ?? 0) * 100)} aria-label={label} transitionDuration={0} />
    </div>
  );
}

export function shareOf(activity: Pick<Activity, "done" | "total"> | null): number | null {
  return activity?.total ? Math.min(activity.done / activity.total, 1) : null;
}
