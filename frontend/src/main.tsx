import "@fontsource-variable/inter/wght.css";
import "@mantine/core/styles.css";
import "./shell/theme.css";
import "./shell/print.css";

import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./shell/App";

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
