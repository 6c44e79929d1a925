import { MantineProvider } from "@mantine/core";
import { useHash } from "@mantine/hooks";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import type { Report } from "../../api/types";
import { zoneTitle } from "../../format/words";
import { parseSearch, stringifySearch } from "../../shell/search";
import { theme } from "../../shell/theme";
import { PageHeading } from "../../ui/Panel";
import { describeStudy, ReportBody } from "../ReportBody";
import { scopeOf } from "../scope";
import { displayOf, type View } from "../view";
import classes from "./standalone.module.css";

// Charts load and save through queries, which would otherwise wait for a network.
const OFFLINE = { networkMode: "always" } as const;
const queries = new QueryClient({ defaultOptions: { queries: OFFLINE, mutations: OFFLINE } });

/** A report with no server behind it: its what-ifs are fixed, and all else works. */
export function StandaloneReport({ report }: { report: Report }) {
  // The view is kept after the "#", which a browser lets any document change.
  const [hash, setHash] = useHash({ getInitialValueInEffect: false });
  const view = displayOf(parseSearch(hash.slice(1)));
  // A bare "#" would scroll to the top.
  const change = (patch: View) => setHash(stringifySearch({ ...view, ...patch }) || "?");
  const scope = scopeOf({ report, view, change, refusal: undefined, source: null });
  return (
    <MantineProvider
      theme={theme}
      defaultColorScheme="auto"
      withCssVariables={false}
      withGlobalClasses={false}
    >
      <QueryClientProvider client={queries}>
        <main className={classes.main}>
          <PageHeading title={zoneTitle(report)} lead={describeStudy(report)} />
          <ReportBody scope={scope} busy={false} />
        </main>
      </QueryClientProvider>
    </MantineProvider>
  );
}
