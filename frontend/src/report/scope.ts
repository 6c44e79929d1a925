import { createContext, use } from "react";
import type { Algorithm, CpuLevel, Denial, Problem, Report } from "../api/types";
import { keys, withWarning } from "../format/words";
import { type DisplayName, shownIds, type View } from "./view";

export type Source = { study_id: string } | { token: string };

type Keyed = { algorithm: string; denial?: Denial; cpu_level?: CpuLevel };

/** A report as the reader has narrowed it: some algorithms, one denial and one CPU level. */
export type Scope = {
  report: Report;
  /** Where the report is computed. It is null in the single HTML file, whose what-ifs are fixed. */
  source: Source | null;
  view: View;
  change: (patch: View) => void;
  /** Why the API refused the view's what-ifs; `report` is then the last that it accepted. */
  refusal: Problem | undefined;
  denial: Denial;
  cpuLevel: CpuLevel;
  baseline: string;
  /** Those shown. */
  algorithms: Algorithm[];
  algorithm: (id: string) => Algorithm | undefined;
  label: (id: string) => string;
  /** The label with its security warning. */
  chartLabel: (id: string) => string;
  /** The items of one of the report's lists that are in view. */
  within: <Item extends Keyed>(items: readonly Item[]) => Item[];
};

type Given = Pick<Scope, "report" | "source" | "view" | "change" | "refusal">;

export function scopeOf(given: Given): Scope {
  const { what_if, plan, algorithms } = given.report;
  const ids = shownIds(given.view, plan.algorithms);
  const denial = what_if.verdict_denial ?? plan.denials[0] ?? "nsec";
  const cpuLevel = what_if.verdict_cpu_level ?? plan.cpu_levels[0] ?? "native";
  const algorithm = (id: string) => algorithms.find((entry) => entry.id === id);
  const label = (id: string) => algorithm(id)?.label ?? id;
  return {
    ...given,
    denial,
    cpuLevel,
    baseline: what_if.baseline ?? plan.baseline,
    algorithms: algorithms.filter((entry) => ids.includes(entry.id)),
    algorithm,
    label,
    chartLabel: (id) => withWarning(algorithm(id) ?? { label: id, warning: null }),
    within: (items) =>
      items.filter(
        (item) =>
          ids.includes(item.algorithm) &&
          (item.denial ?? denial) === denial &&
          (item.cpu_level ?? cpuLevel) === cpuLevel,
      ),
  };
}

export const ScopeContext = createContext<Scope | null>(null);

export function useScope(): Scope {
  const scope = use(ScopeContext);
  if (!scope) throw new Error("A report's section is outside a report.");
  return scope;
}

/** Props for a `Choice` that lives in the URL. The default is `usual`, or else the first option. */
export function useDisplay<Value extends string>(
  name: DisplayName,
  labels: Record<Value, string>,
  usual?: NoInfer<Value>,
) {
  const { view, change } = useScope();
  const values = keys(labels);
  const fallback = usual ?? (values[0] as Value);
  const value = values.find((option) => option === view[name]) ?? fallback;
  return {
    value,
    options: values.map((option) => [option, labels[option]] as const),
    onChange: (next: Value) => change({ [name]: next === fallback ? undefined : next }),
  };
}
