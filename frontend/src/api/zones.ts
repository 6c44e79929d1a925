import { ApiError, api, result } from "./client";
import type { Zone } from "./types";

/** Adds a built-in zone, or has the server fetch one from its own list of public zones. */
export function addZone(body: { sample: string } | { public: string }): Promise<Zone> {
  return result(api.POST("/api/v1/zones", { body }));
}

/** A built-in zone is the same every time, so one that was added lately is used again. */
export async function sampleZone(sample: string): Promise<Zone> {
  const { items } = await result(api.GET("/api/v1/zones"));
  const known = items.find(
    (zone) => zone.source === "sample" && zone.source_id === sample && zone.state !== "refused",
  );
  return known ?? addZone({ sample });
}

/** Streams a file from disk. Only XMLHttpRequest reports an upload's progress in every browser. */
export function uploadZone(file: File, onProgress: (bytes: number) => void, signal: AbortSignal) {
  return new Promise<Zone>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/api/v1/zones?${new URLSearchParams({ name: file.name })}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = (event) => onProgress(event.loaded);
    request.onloadend = () =>
      request.status === 202
        ? resolve(request.response)
        : reject(new ApiError(request.status, request.response));
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}
