import { useNavigate } from "@tanstack/react-router";
import { api, result } from "../api/client";
import type { Zone } from "../api/types";
import { Confirm } from "../ui/Confirm";

export const SOURCES: Record<Zone["source"], string> = {
  upload: "Uploaded",
  sample: "Built in, synthetic",
  public: "Public zone",
};

export function DeleteZone({ zone, compact }: { zone: Zone; compact?: boolean }) {
  const navigate = useNavigate();
  return (
    <Confirm
      compact={compact}
      verb="Delete"
      subject={`the zone ${zone.name}`}
      consequence="Its file, its studies and their links go with it. This cannot be undone."
      action={async () => {
        await result(
          api.DELETE("/api/v1/zones/{zone_id}", { params: { path: { zone_id: zone.id } } }),
        );
        await navigate({ to: "/zones", replace: true, resetScroll: !compact });
      }}
    />
  );
}
