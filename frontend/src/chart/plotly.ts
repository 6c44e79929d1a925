import type { Config } from "plotly.js";

export type Plotly = typeof import("plotly.js");

let loading: Promise<Plotly> | undefined;

/** Plotly is larger than the rest of the page together, so it is fetched with the first chart. */
export function loadPlotly(): Promise<Plotly> {
  // Plotly adds its rules to the sheet with this id, or else makes a <style> element, which the
  // Content-Security-Policy refuses. So the page's own sheet is given that id.
  const sheet = document.querySelector('link[rel="stylesheet"], style');
  if (sheet) sheet.id = "plotly.js-style-global";
  loading ??= import("plotly.js-basic-dist-min").then((bundle) => bundle.default);
  return loading;
}

// With no mode bar there is no button that sends a chart to Plotly's cloud.
export const CONFIG: Partial<Config> = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  showAxisRangeEntryBoxes: false,
};
