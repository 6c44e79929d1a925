import { usePrinting } from "../../shell/printing";
import { useScope } from "../scope";

/** More rows than this would push the charts down the page, and the brief past two pages. */
const SHORTLIST = 6;
/** On paper, this much of the sender's note takes the room of one row. */
const NOTE_CHARACTERS_A_ROW = 900;

/**
 * The verdicts that the grid and the brief show, best first. An algorithm that the reader
 * added is always among them. `hidden` counts the others. On a screen, `whole` asks for them all.
 */
export function useShortlist({ whole = false } = {}) {
  const { report, view, within } = useScope();
  const printing = usePrinting();
  const ranked = within(report.verdicts).toSorted((a, b) => a.rank - b.rank);
  const all = printing ? view.print === "full" : whole || view.rows === "all";
  const added = ranked.filter(({ algorithm }) => algorithm === report.what_if.add_algorithm);
  const noteRows = printing ? Math.floor((report.note ?? "").length / NOTE_CHARACTERS_A_ROW) : 0;
  const kept = [...new Set([...added, ...ranked])].slice(0, SHORTLIST - noteRows);
  const verdicts = all ? ranked : ranked.filter((verdict) => kept.includes(verdict));
  return { verdicts, hidden: ranked.length - verdicts.length, long: ranked.length > SHORTLIST };
}
