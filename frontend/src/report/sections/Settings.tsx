import { keys } from "../../format/words";
import { Section } from "../parts";
import { Controls } from "../whatIfs/Controls";
import { GROUPS } from "../whatIfs/table";

export function Settings() {
  return (
    <Section
      id="settings"
      lead="A what-if changes the report at once, and nothing is timed again. Empty a field to bring its default back. The UDP limit and cookies are in the bar above."
    >
      {keys(GROUPS).map((group) => (
        <Controls key={group} group={group} />
      ))}
    </Section>
  );
}
