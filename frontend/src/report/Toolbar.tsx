import { Button, Group, Loader } from "@mantine/core";
import { count, plural } from "../format/numbers";
import { DENIALS } from "../format/words";
import { Choice } from "../ui/Choice";
import { Note } from "../ui/Note";
import { NumberWhatIf, SwitchWhatIf } from "./controls";
import classes from "./report.module.css";
import { useScope } from "./scope";
import { whatIfsOf } from "./view";
import { WHAT_IFS } from "./whatIfs";

const UDP_SIZES = [512, 1232, 1400, 4096];

/** The what-ifs that change every section. */
export function Toolbar({ busy }: { busy: boolean }) {
  const { report, view, change, refusal, denial, cpuLevel } = useScope();
  const { denials, cpu_levels } = report.plan;
  const changed = Object.keys(whatIfsOf(view));
  return (
    <section className={`${classes.toolbar} screen-only`} aria-label="What-ifs" aria-busy={busy}>
      <Group gap="0.5rem 1.25rem">
        <Group gap="xs">
          <Choice
            label={WHAT_IFS.udp_size}
            value={Number(view.udp_size ?? report.what_if.udp_size)}
            options={UDP_SIZES.map((size) => [size, count(size)])}
            onChange={(size) => change({ udp_size: String(size) })}
          />
          <NumberWhatIf name="udp_size" unit="bytes" bare />
        </Group>
        <SwitchWhatIf name="cookies" />
        {denials.length > 1 && (
          <Choice
            label={WHAT_IFS.verdict_denial}
            value={view.verdict_denial ?? denial}
            options={denials.map((each) => [each, DENIALS[each]])}
            onChange={(verdict_denial) => change({ verdict_denial })}
          />
        )}
        {cpu_levels.length > 1 && (
          <Choice
            label={WHAT_IFS.verdict_cpu_level}
            value={view.verdict_cpu_level ?? cpuLevel}
            options={cpu_levels.map((each) => [each, each.replace("x86-64-", "")])}
            onChange={(verdict_cpu_level) => change({ verdict_cpu_level })}
          />
        )}
        <Group gap="xs" ml="auto">
          {busy && <Loader size={14} aria-hidden />}
          {changed.length > 0 && (
            <Button
              variant="subtle"
              size="compact-sm"
              onClick={() => change(Object.fromEntries(changed.map((name) => [name, undefined])))}
            >
              Reset {plural(changed.length, "what-if")}
            </Button>
          )}
        </Group>
      </Group>
      {refusal && (
        <div className={classes.refusal}>
          <Note tone="bad" title="The figures on this page do not follow your last change">
            {refusal.errors.length
              ? refusal.errors
                  .map(({ field, message }) => `${fieldLabel(field)}: ${message}.`)
                  .join(" ")
              : refusal.detail}
          </Note>
        </div>
      )}
    </section>
  );
}

function fieldLabel(field: string): string {
  return (WHAT_IFS as Record<string, string>)[field] ?? "What-ifs";
}
