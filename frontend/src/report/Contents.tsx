import { useEffect, useState } from "react";
import { entries, keys } from "../format/words";
import { SECTIONS } from "./parts";
import classes from "./report.module.css";

/** The section being read is the one that crosses this band, a fifth down the window. */
const READING_BAND = "-20% 0px -79% 0px";

export function Contents() {
  const [current, setCurrent] = useState("verdicts");
  useEffect(() => {
    // The sections did not exist yet when the browser looked for the address's anchor.
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
    const observer = new IntersectionObserver(
      (changes) => {
        const entered = changes.findLast((change) => change.isIntersecting);
        if (entered) setCurrent(entered.target.id);
      },
      { rootMargin: READING_BAND },
    );
    for (const id of keys(SECTIONS)) observer.observe(document.getElementById(id) as Element);
    return () => observer.disconnect();
  }, []);
  return (
    <nav className={`${classes.contents} screen-only`} aria-label="Sections">
      {entries(SECTIONS).map(([id, title]) => (
        <a key={id} href={`#${id}`} aria-current={id === current ? "location" : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}
