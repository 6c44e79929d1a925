// What the page keeps between visits: unsent text and the study form's settings. It is kept for one
// tab and one token, so that the next person at the same browser sees none of it.

import { useState } from "react";

const OWNER_KEY = "owner";

/** The capture files that were chosen on the start page, by the id of the zone that they wait for. */
export const heldCaptures = new Map<string, File[]>();

export function forgetAll() {
  heldCaptures.clear();
  sessionStorage.clear();
}

/** Forgets everything if it was kept for another token. */
export function rememberFor(tokenId: string) {
  if (recall(OWNER_KEY) !== tokenId) forgetAll();
  remember(OWNER_KEY, tokenId);
}

export function recall<Value>(key: string): Value | undefined {
  return JSON.parse(sessionStorage.getItem(key) ?? "null") ?? undefined;
}

export function remember(key: string, value: unknown) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value ?? null));
  } catch {
    // The browser's store is full. The page goes on working, but an older value must not return.
    sessionStorage.removeItem(key);
  }
}

/** Like `useState`, but the value survives a reload and a visit to another page. */
export function useRemembered<Value>(key: string, initial: Value) {
  const [value, setValue] = useState(() => recall<Value>(key) ?? initial);
  const set = (next: Value) => {
    remember(key, next);
    setValue(next);
  };
  return [value, set] as const;
}
