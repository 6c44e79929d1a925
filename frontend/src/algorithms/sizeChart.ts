import type { Data } from "plotly.js";
import type { Algorithm } from "../api/types";
import {
  algorithmMarker,
  type Draw,
  legendName,
  lines,
  logAxis,
  rule,
  withLegend,
} from "../chart/layout";
import { count, exactBytes } from "../format/numbers";
import { withWarning } from "../format/words";

export const USUAL_UDP_BYTES = 1232;

/** About how far a label reaches, as factors of key size and of signature size. */
const LABEL_REACH = { across: 2.4, up: 1.1 };

/** The side of a marker on which its label meets no other marker. */
function labelSide(entry: Algorithm, all: readonly Algorithm[]) {
  const crowded = (direction: 1 | -1) =>
    all.some((other) => {
      const across = (other.public_key_bytes / entry.public_key_bytes) ** direction;
      const up = Math.abs(Math.log(other.signature_bytes / entry.signature_bytes));
      return across > 1 && across < LABEL_REACH.across && up < Math.log(LABEL_REACH.up);
    });
  if (all.every((other) => other.public_key_bytes <= entry.public_key_bytes)) return "middle left";
  if (!crowded(1)) return "middle right";
  return crowded(-1) ? "bottom center" : "middle left";
}

/** "Falcon-512" stands for "Falcon-512 padded" too. */
function withoutVariants(names: readonly string[]): string[] {
  return names.filter((name) => !names.some((other) => name.startsWith(`${other} `)));
}

/** Every algorithm by its two sizes: named on the spot, or on a phone in a legend. */
export function drawSizeChart(all: readonly Algorithm[]): Draw {
  return (canvas) => {
    const data = all.map((entry): Data => {
      const { public_key_bytes: key, signature_bytes: signature } = entry;
      const here = all.filter(
        (each) => each.public_key_bytes === key && each.signature_bytes === signature,
      );
      const names = here.map(withWarning);
      const labelled = !canvas.narrow && entry === here[0];
      return {
        type: "scatter",
        mode: labelled ? "text+markers" : "markers",
        name: legendName(withWarning(entry)),
        x: [key],
        y: [signature],
        marker: algorithmMarker(entry.id, canvas, canvas.narrow ? 10 : 12),
        text: [lines(withoutVariants(names).join(", "))],
        textposition: labelSide(entry, all),
        textfont: { size: 11 },
        hovertext: [lines(...names, `Key ${exactBytes(key)}, signature ${exactBytes(signature)}`)],
        hoverinfo: "text",
      };
    });
    const axis = (title: string, field: "public_key_bytes" | "signature_bytes") =>
      logAxis(
        title,
        all.map((entry) => entry[field]),
        count,
        canvas,
      );
    return {
      data,
      layout: {
        ...(canvas.narrow ? withLegend(all.map(withWarning), 560, canvas) : { height: 640 }),
        xaxis: axis("Public key, bytes", "public_key_bytes"),
        yaxis: axis("Signature, bytes", "signature_bytes"),
        shapes: [rule("x", USUAL_UDP_BYTES, canvas), rule("y", USUAL_UDP_BYTES, canvas)],
      },
    };
  };
}
