// A pasted zone's text is kept until the zone has been read, so that a refusal does not lose it.

import { recall, remember, useRemembered } from "../shell/remembered";

const TEXT_KEY = "paste";
const ZONE_KEY = "paste-zone";

export const asFile = (text: string) => new File([text], "Pasted zone");

export const usePaste = () => useRemembered(TEXT_KEY, "");

/** Records which zone was made from the kept text. */
export const markPasted = (zoneId: string) => remember(ZONE_KEY, zoneId);

export const isLastPaste = (zoneId: string) => recall(ZONE_KEY) === zoneId;

export function forgetPaste(zoneId: string) {
  if (!isLastPaste(zoneId)) return;
  remember(TEXT_KEY, undefined);
  remember(ZONE_KEY, undefined);
}
