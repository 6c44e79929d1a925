import { keys } from "../../format/words";
import { Section } from "../parts";
import { useScope } from "../scope";
import { Controls } from "../whatIfs/Controls";
import { GROUPS } from "../whatIfs/table";

export function Settings() {
  const { report, source } = useScope();
  // A capture replaces the assumed mix, whose controls would then change nothing.
  const groups = keys(GROUPS).filter((group) => !report.capture || group !== "Traffic mix");
  return (
    <Section
      id="settings"
      lead={
        source
          ? "A what-if changes the report at once, and nothing is timed again. Empty a field to bring its default back. The UDP limit and cookies are in the bar above."
          : "The values that this report was computed under."
      }
    >
      {groups.map((group) => (
        <Controls key={group} group={group} />
      ))}
    </Section>
  );
}
