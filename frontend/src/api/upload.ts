import { ApiError } from "./client";

/** How the caller follows and stops an upload. */
export type Watch = { onProgress?: (bytes: number) => void; signal?: AbortSignal };

/** Streams a body from disk. Only XMLHttpRequest reports an upload's progress in every browser. */
export function upload<Created>(url: string, body: File | FormData, watch: Watch = {}) {
  return new Promise<Created>((resolve, reject) => {
    watch.signal?.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", url);
    // The browser would guess a file's type from its name, and the API treats JSON differently.
    if (body instanceof File) request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = (event) => watch.onProgress?.(event.loaded);
    request.onloadend = () =>
      request.status === 202
        ? resolve(request.response)
        : reject(new ApiError(request.status, request.response));
    watch.signal?.addEventListener("abort", () => request.abort());
    request.send(body);
  });
}
