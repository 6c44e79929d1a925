import { canvasOf, type Draw, LIGHT, themed, wrappedTo } from "./layout";
import { loadPlotly } from "./plotly";

const WIDTH_PX = 960;
const EDGE_PX = 20;
/**
 * A saved picture cannot use the page's own font. If its margins were measured in that font, the
 * wider one that replaces it would be cut off.
 */
const FAMILY = "Arial, Helvetica, sans-serif";

/** A text above the chart, broken into lines that fit the picture, and the height of those lines. */
function heading(text: string, size: number, color: string) {
  const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  ruler.font = `${size}px ${FAMILY}`;
  const broken = wrappedTo(text, (line) => ruler.measureText(line).width < WIDTH_PX - 3 * EDGE_PX);
  return { text: broken, font: { size, color }, px: broken.split("<br>").length * size * 1.3 };
}

/** Saves a chart on white, with its title and caption, so that it can stand alone in a slide. */
export async function downloadChart(
  draw: Draw,
  format: "png" | "svg",
  title: string,
  caption: string,
): Promise<void> {
  const plotly = await loadPlotly();
  const canvas = canvasOf(LIGHT, WIDTH_PX - 2 * EDGE_PX);
  const { data, layout } = draw(canvas);
  const { px: titlePx, ...main } = heading(title, 17, canvas.text);
  const { px: captionPx, ...subtitle } = heading(caption, 12, canvas.rule);
  // Labels and a legend may stand above the plot, and need room under the caption.
  const above = layout.xaxis?.side === "top" ? 50 : 20;
  const top = Math.ceil(EDGE_PX + titlePx + captionPx + 15 + above);
  const { l = 0, r = 0, b = 0 } = layout.margin ?? {};
  const titled = themed(
    {
      ...layout,
      font: { family: FAMILY },
      title: {
        ...main,
        subtitle,
        x: EDGE_PX / WIDTH_PX,
        y: 1,
        yanchor: "top",
        pad: { t: EDGE_PX + 10 },
      },
      margin: { t: top, l: l + EDGE_PX, r: r + 2 * EDGE_PX, b: b + EDGE_PX },
    },
    canvas,
  );
  const options = {
    format,
    width: WIDTH_PX,
    height: layout.height + top + EDGE_PX,
    scale: format === "png" ? 2 : 1,
    filename: `pqzone-${title.toLowerCase().replace(/[^a-z0-9]+/g, "-")}`,
  };
  await plotly.downloadImage({ data, layout: titled }, options);
}
