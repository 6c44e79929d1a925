import "@mantine/core/styles.css";
import "../../shell/theme.css";
import "../../shell/print.css";

import { createRoot } from "react-dom/client";
import { StandaloneReport } from "./StandaloneReport";

const report = JSON.parse(document.getElementById("report")?.textContent ?? "");

createRoot(document.getElementById("root") as HTMLElement).render(
  <StandaloneReport report={report} />,
);
