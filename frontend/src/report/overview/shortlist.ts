import { usePrinting } from "../../shell/printing";
import { useScope } from "../scope";

/** With more algorithms than this, the charts would leave the top of the page or of the brief. */
const SHORTLIST = 6;

/**
 * The verdicts that the first screen and the brief show, best first. An algorithm that the reader
 * added is always among them. `hidden` counts the others.
 */
export function useShortlist() {
  const { report, view, within } = useScope();
  const printing = usePrinting();
  const ranked = within(report.verdicts).toSorted((a, b) => a.rank - b.rank);
  const all = printing ? view.print === "full" : view.rows === "all";
  const added = ranked.filter(({ algorithm }) => algorithm === report.what_if.add_algorithm);
  const kept = [...new Set([...added, ...ranked])].slice(0, SHORTLIST);
  const verdicts = all ? ranked : ranked.filter((verdict) => kept.includes(verdict));
  return { verdicts, hidden: ranked.length - verdicts.length, long: ranked.length > SHORTLIST };
}
