import { IconAlertTriangle } from "@tabler/icons-react";
import { useScope } from "../scope";
import classes from "./overview.module.css";

/** Risks in the zone's set-up, and whatever weakens the measurements. */
export function Cautions() {
  const { report, studyId } = useScope();
  const sentences = [
    ...report.warnings.map(({ message, remedy }) => `${message} ${remedy}`),
    // A notice's remedy is for whoever runs the machine, so a guest is not shown it.
    ...report.notices.map(({ message, remedy }) => (studyId ? `${message} ${remedy}` : message)),
  ];
  if (sentences.length === 0) return null;
  return (
    <section className={classes.cautions} data-tone="caution" aria-label="Keep in mind">
      <h2>
        <IconAlertTriangle size={16} aria-hidden /> Keep in mind
      </h2>
      <ul>
        {sentences.map((sentence) => (
          <li key={sentence}>{sentence}</li>
        ))}
      </ul>
    </section>
  );
}
