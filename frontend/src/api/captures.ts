import { api, everyItem, result } from "./client";
import type { Capture } from "./types";
import { upload, type Watch } from "./upload";
import { ofZone } from "./zones";

/** The key of a capture's upload, by which other parts of the page can wait for it. */
export const CAPTURE_UPLOAD = ["capture-upload"];

export function listCaptures(zone_id: string): Promise<Capture[]> {
  return everyItem((query) =>
    api.GET("/api/v1/zones/{zone_id}/captures", { params: { path: { zone_id }, query } }),
  );
}

/** Several files make one capture. */
export function uploadCapture(zoneId: string, files: readonly File[], watch?: Watch) {
  const form = new FormData();
  for (const file of files) form.append("file", file);
  return upload<Capture>(`/api/v1/zones/${zoneId}/captures`, form, watch);
}

/** A built-in zone's synthetic capture is the same every time, so it is added only once. */
export async function syntheticCapture(zoneId: string): Promise<Capture> {
  const known = (await listCaptures(zoneId)).find(
    ({ synthetic, state }) => synthetic && state !== "refused",
  );
  const request = { ...ofZone(zoneId), body: { sample: true } } as const;
  return known ?? result(api.POST("/api/v1/zones/{zone_id}/captures", request));
}

export function deleteCapture(capture_id: string) {
  return result(api.DELETE("/api/v1/captures/{capture_id}", { params: { path: { capture_id } } }));
}
