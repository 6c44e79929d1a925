import type { Data, Shape } from "plotly.js";
import { algorithmStyle } from "./algorithmStyle";
import { type Draw, lines, literal, wrapped } from "./layout";

export type CompactRow = {
  algorithm: string;
  label: string;
  /** Null draws no bar, and `text` says why. */
  value: number | null;
  /** The two lines beside the bar. */
  text: string;
  aside: string;
  /** Replaces the two lines in the tooltip. */
  detail?: string;
};

const LINE_PX = 15;
const BAR_PX = 16;
/** The bar and its two lines of text, with a gap before the next row's label. */
const UNDER_LABEL_PX = 34;
const ASIDE_LINE_PX = 14;
/** Long words beside the bars wrap, and leave the bars at least this much room. */
const LEAST_BARS_PX = 90;
/** The room that a letter usually takes. */
const LETTER_PX = 6.2;

const lineCount = (text: string) => text.split("<br>").length;

/**
 * Bars for a narrow column. Each label stands above its bar and each value beside it, so there is
 * no axis. With a `limit`, the values are shares, and a dashed line marks the limit on every bar.
 */
export function compactBars(rows: readonly CompactRow[], limit?: number): Draw {
  return (canvas) => {
    const longest = Math.max(...rows.flatMap(({ text, aside }) => [text.length + 3, aside.length]));
    const barsPx = Math.max(canvas.width - (longest + 1) * LETTER_PX, LEAST_BARS_PX);
    // The y axis counts pixels from the top, because long words make their row taller.
    let height = 0;
    const laidOut = rows.map((row) => {
      const label = wrapped(row.label, canvas.width / LETTER_PX);
      const asidePx = canvas.width - (row.value === null ? 0 : barsPx);
      const aside = wrapped(row.aside, Math.ceil(asidePx / LETTER_PX));
      const top = height;
      const y = top + lineCount(label) * LINE_PX + UNDER_LABEL_PX / 2 - 2;
      height +=
        lineCount(label) * LINE_PX + UNDER_LABEL_PX + (lineCount(aside) - 1) * ASIDE_LINE_PX;
      return { ...row, label, aside, top, y };
    });
    const most = limit === undefined ? Math.max(...rows.map((row) => row.value ?? 0)) || 1 : 1;
    const bar = {
      type: "bar",
      orientation: "h",
      y: laidOut.map(({ y }) => y),
      width: BAR_PX,
    } as const;
    const track: Data = {
      ...bar,
      x: rows.map(({ value }) => (value === null ? 0 : most)),
      marker: { color: canvas.grid },
      hoverinfo: "skip",
    };
    const bars: Data = {
      ...bar,
      // Anything above zero stays visible.
      x: rows.map(({ value }) => (value ? Math.max(value, (most * 1.5) / barsPx) : 0)),
      marker: { color: rows.map(({ algorithm }) => algorithmStyle(algorithm).color) },
      hovertext: rows.map(({ label, text, aside, detail }) =>
        [wrapped(label, 30), detail ? wrapped(detail, 30) : lines(text, aside)].join("<br>"),
      ),
      hoverinfo: "text",
    };
    const words = { xanchor: "left", align: "left", showarrow: false, borderpad: 0 } as const;
    const annotations = laidOut.flatMap(({ label, top, y, value, text, aside }) => {
      const x = value === null ? 0 : limit === undefined ? value : most;
      const beside = { ...words, x, xshift: value === null ? 0 : 6 };
      return [
        { ...words, x: 0, y: top, yanchor: "top" as const, text: label },
        { ...beside, y: aside ? y - 6 : y, text: literal(text), font: { weight: 650 } },
        {
          ...beside,
          y: y - 1,
          yanchor: "top" as const,
          text: aside,
          font: { size: 11, color: canvas.rule },
        },
      ].filter((each) => each.text);
    });
    const marks = laidOut.map(
      ({ y }): Partial<Shape> => ({
        type: "line",
        line: { color: canvas.text, width: 1, dash: "2px,2px" as "dot" },
        x0: limit,
        x1: limit,
        y0: y - BAR_PX * 0.75,
        y1: y + BAR_PX * 0.75,
      }),
    );
    const hidden = { visible: false, fixedrange: true };
    return {
      data: limit === undefined ? [bars] : [track, bars],
      layout: {
        barmode: "overlay",
        margin: { l: 0, r: 0, t: 0, b: 0 },
        xaxis: { ...hidden, range: [0, (most * canvas.width) / barsPx] },
        yaxis: { ...hidden, range: [height, 0] },
        height,
        annotations,
        shapes: limit === undefined ? [] : marks,
      },
    };
  };
}
