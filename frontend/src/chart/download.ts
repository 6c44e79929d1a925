import { type Draw, LIGHT, literal, themed, wrapped } from "./layout";
import { loadPlotly } from "./plotly";

const WIDTH_PX = 960;
const CAPTION_LINE_PX = 18;

/** Saves a chart on white, with its title and caption, so that it can stand alone in a slide. */
export async function downloadChart(
  draw: Draw,
  format: "png" | "svg",
  title: string,
  caption: string,
): Promise<void> {
  const plotly = await loadPlotly();
  const canvas = { ...LIGHT, narrow: false };
  const { data, layout } = draw(canvas);
  const subtitle = wrapped(caption, 140);
  const top = 80 + CAPTION_LINE_PX * subtitle.split("<br>").length + (layout.showlegend ? 30 : 0);
  const heading = {
    text: literal(title),
    subtitle: { text: subtitle, font: { size: 12, color: canvas.rule } },
    x: 0.015,
    y: 1,
    yanchor: "top" as const,
    pad: { t: 20 },
  };
  const titled = themed(
    { ...layout, title: heading, margin: { ...layout.margin, t: top } },
    canvas,
  );
  const options = {
    format,
    width: WIDTH_PX,
    height: layout.height + top,
    scale: format === "png" ? 2 : 1,
    filename: `pqzone-${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}`,
  };
  await plotly.downloadImage({ data, layout: titled }, options);
}
