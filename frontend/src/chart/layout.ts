import type { Data, Layout, LayoutAxis, Shape } from "plotly.js";
import { plainly } from "../format/numbers";
import { algorithmStyle } from "./algorithmStyle";

type Colours = { text: string; rule: string; grid: string; paper: string };

/** What a chart needs to know about where it is drawn. `width` is in pixels. */
export type Canvas = Colours & { width: number; narrow: boolean };
export type Drawing = { data: Data[]; layout: Partial<Layout> & { height: number } };
export type Draw = (canvas: Canvas) => Drawing;

export const LIGHT = { text: "#17202b", rule: "#556173", grid: "#e6eaf0", paper: "#ffffff" };
export const DARK = { text: "#e4e9f0", rule: "#a3aebd", grid: "#2b3441", paper: "#181e27" };

const NARROW_BELOW_PX = 440;

export function canvasOf(colours: Colours, width: number): Canvas {
  return { ...colours, width, narrow: width < NARROW_BELOW_PX };
}

/** Plotly reads HTML tags in its labels, links among them. This keeps text as text. */
export function literal(text: string): string {
  return text
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll("%{", "%&#123;");
}

export function lines(...texts: string[]): string {
  return texts.filter(Boolean).map(literal).join("<br>");
}

/** Breaks a text into lines that `fits` accepts: at spaces, and within a word that is too long. */
export function wrappedTo(text: string, fits: (line: string) => boolean): string {
  const rows: string[] = [];
  let row = "";
  for (const word of text.split(" ")) {
    if (row && fits(`${row} ${word}`)) {
      row += ` ${word}`;
      continue;
    }
    rows.push(row);
    row = "";
    for (const letter of word) {
      if (fits(row + letter)) row += letter;
      else {
        rows.push(row);
        row = letter;
      }
    }
  }
  return lines(...rows, row);
}

/** Below this, a line's width is a preference for where to break, and no word is split for it. */
const LONGEST_WORD = 18;

/** Breaks a label into lines of about `width` characters. */
export function wrapped(text: string, width: number): string {
  const limit = (line: string) => (line.includes(" ") ? width : Math.max(width, LONGEST_WORD));
  return wrappedTo(text, (line) => line.length <= limit(line));
}

/** Lays a drawing's own layout over the look that every chart shares. */
export function themed(layout: Partial<Layout>, canvas: Canvas): Partial<Layout> {
  const axis: Partial<LayoutAxis> = {
    automargin: true,
    gridcolor: canvas.grid,
    linecolor: canvas.grid,
    zeroline: false,
    title: { standoff: 10, font: { size: 12, color: canvas.rule } },
    // On a phone, dragging a chart must scroll the page and not zoom the chart.
    fixedrange: canvas.narrow,
  };
  const shared: Partial<Layout> = {
    font: { family: "Inter Variable, system-ui, sans-serif", size: 12, color: canvas.text },
    paper_bgcolor: canvas.paper,
    plot_bgcolor: canvas.paper,
    hovermode: "closest",
    hoverlabel: {
      align: "left",
      bgcolor: canvas.paper,
      bordercolor: canvas.rule,
      font: { color: canvas.text },
    },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", traceorder: "normal" },
    xaxis: axis,
    yaxis: { ...axis, ticks: "outside", ticklen: 6, tickcolor: canvas.paper },
  };
  return {
    template: { layout: shared },
    showlegend: false,
    dragmode: canvas.narrow ? false : "zoom",
    ...layout,
    margin: { l: 8, r: 20, t: 12, b: 8, ...layout.margin },
  };
}

export function algorithmMarker(id: string, canvas: Canvas, size = 11) {
  return { ...algorithmStyle(id), size, line: { color: canvas.text, width: 0.75 } };
}

const rowLabel = (label: string, canvas: Canvas) => wrapped(label, canvas.narrow ? 18 : 28);

/** A y axis with a row for each label, the first on top. Traces give a row's number as y. */
export function rowAxis(labels: readonly string[], canvas: Canvas): Partial<LayoutAxis> {
  return {
    tickvals: labels.map((_, row) => row),
    ticktext: labels.map((label) => rowLabel(label, canvas)),
    range: [labels.length - 0.5, -0.5],
    showgrid: false,
    fixedrange: true,
  };
}

/** A chart's height, with rows tall enough for the longest label. */
export function rowsHeight(labels: readonly string[], canvas: Canvas, leastRowPx = 36): number {
  const tallest = Math.max(...labels.map((label) => rowLabel(label, canvas).split("<br>").length));
  return 76 + labels.length * Math.max(leastRowPx, tallest * 14 + 4);
}

/** Picks round ticks for a log axis from `low` to `high`, as many as `most` allows. */
export function logTicks(low: number, high: number, most: number): number[] {
  const first = Math.floor(Math.log10(low));
  const decades = Array.from(
    { length: Math.ceil(Math.log10(high)) - first + 1 },
    (_, i) => first + i,
  );
  const series = [[1, 1.5, 2, 3, 5, 7], [1, 2, 5], [1, 3], [1]].map((steps) =>
    decades
      .flatMap((decade) => steps.map((step) => Number(`${step}e${decade}`)))
      .filter((tick) => tick >= low && tick <= high),
  );
  const coarsest = series.at(-1) ?? [];
  return (
    series.find((ticks) => ticks.length <= most) ??
    coarsest.filter((_, i) => i % Math.ceil(coarsest.length / most) === 0)
  );
}

/** A log axis around the values, with ticks in the page's own units. */
export function logAxis(
  title: string,
  values: readonly number[],
  format: (value: number) => string,
  canvas: Canvas,
): Partial<LayoutAxis> {
  const positive = values.filter((value) => value > 0);
  const [least, most] = positive.length ? [Math.min(...positive), Math.max(...positive)] : [1, 10];
  const room = Math.max(1.3, (most / least) ** 0.06);
  const ticks = logTicks(least / room, most * room, canvas.narrow ? 4 : 7);
  return {
    type: "log",
    title: { text: wrapped(`${title} (log\u00a0scale)`, canvas.narrow ? 24 : 60) },
    range: [Math.log10(least / room), Math.log10(most * room)],
    tickvals: ticks,
    ticktext: ticks.map((tick) => literal(plainly(format(tick)))),
    tickangle: 0,
  };
}

/** A dashed line across the whole plot, at a value of one axis. */
export function rule(axis: "x" | "y", at: number, canvas: Canvas): Partial<Shape> {
  const span =
    axis === "x"
      ? { x0: at, x1: at, yref: "paper" as const, y0: 0, y1: 1 }
      : { y0: at, y1: at, xref: "paper" as const, x0: 0, x1: 1 };
  return { type: "line", line: { color: canvas.rule, width: 1, dash: "dash" }, ...span };
}

export const legendName = (label: string) => wrapped(label, 34);

/** On a phone, a taller legend above the plot would push it off the screen. */
const LEGEND_ABOVE_PX = 240;
const X_AXIS_PX = 70;

/** A legend, and a height that has room for it: beside the plot, or on a phone above or below. */
export function withLegend(labels: readonly string[], plotPx: number, canvas: Canvas) {
  const legendPx = labels.map(legendName).join("<br>").split("<br>").length * 19;
  const beside = { position: { x: 1.02, y: 1, yanchor: "top" }, margin: {} } as const;
  const above = {
    position: { x: 0, y: 1, yanchor: "bottom" },
    margin: { t: legendPx + 20 },
  } as const;
  const below = {
    position: { x: 0, y: -X_AXIS_PX / (plotPx - X_AXIS_PX), yanchor: "top" },
    margin: { b: legendPx + X_AXIS_PX },
  } as const;
  const onPhone = legendPx > LEGEND_ABOVE_PX ? below : above;
  const { position, margin } = canvas.narrow ? onPhone : beside;
  return {
    showlegend: true,
    legend: {
      ...position,
      orientation: "v" as const,
      maxheight: legendPx + 40,
      font: { size: 11 },
    },
    margin,
    height: canvas.narrow ? plotPx + legendPx : Math.max(plotPx, legendPx + 90),
  };
}
