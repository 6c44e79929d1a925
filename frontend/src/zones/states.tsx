import type { Zone } from "../api/types";
import { Tag, type Tone } from "../ui/Tag";

export const SOURCES: Record<Zone["source"], string> = {
  upload: "Uploaded",
  sample: "Built in, synthetic",
  public: "Public zone",
};

const TONES: Record<Zone["state"], Tone> = { reading: "info", ready: "good", refused: "bad" };

type Props = { of: Pick<Zone, "state"> & Partial<Pick<Zone, "waiting">> };

/** The state of a file that a worker has to read: a zone or a capture. */
export function ReadingState({ of: { state, waiting } }: Props) {
  return waiting ? (
    <Tag tone="caution" title={waiting}>
      waiting for a worker
    </Tag>
  ) : (
    <Tag tone={TONES[state]}>{state}</Tag>
  );
}
