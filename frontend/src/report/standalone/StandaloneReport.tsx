import { MantineProvider } from "@mantine/core";
import { useHash } from "@mantine/hooks";
import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import type { Report } from "../../api/types";
import { zoneTitle } from "../../format/words";
import { parseSearch, stringifySearch } from "../../shell/search";
import { theme } from "../../shell/theme";
import { PageHeading } from "../../ui/Panel";
import { ButtonMenu } from "../ButtonMenu";
import { PrintItem } from "../PrintItem";
import { describeStudy, ReportBody } from "../ReportBody";
import { type Change, scopeOf } from "../scope";
import { viewOf } from "../view";
import classes from "./standalone.module.css";

// Charts load and save through queries, which would otherwise wait for a network.
const OFFLINE = { networkMode: "always" } as const;
const queries = new QueryClient({ defaultOptions: { queries: OFFLINE, mutations: OFFLINE } });

/** A report with no server behind it: its what-ifs are fixed, and all else works. */
export function StandaloneReport({ report }: { report: Report }) {
  // The view follows the anchor, as in "#fit?class=nxdomain". Only that part of a file's address
  // can be changed in every browser.
  const [hash] = useHash({ getInitialValueInEffect: false });
  const [anchor = "", query = ""] = hash.slice(1).split("?");
  const asked = viewOf(parseSearch(query));
  const change: Change = (patch, how = {}) => {
    // The "?" is always there, because a bare anchor would scroll the page.
    const next = `#${how.anchor ?? anchor}${stringifySearch({ ...asked, ...patch }) || "?"}`;
    if (how.replace) location.replace(next);
    else location.hash = next;
  };
  const scope = scopeOf({ report, source: null, asked, accepted: {}, anchor, change });
  const actions = (
    <ButtonMenu label="Print">
      <PrintItem change={change} />
      <PrintItem change={change} full />
    </ButtonMenu>
  );
  return (
    <MantineProvider
      theme={theme}
      defaultColorScheme="auto"
      withCssVariables={false}
      withGlobalClasses={false}
    >
      <QueryClientProvider client={queries}>
        <main className={classes.main}>
          <PageHeading
            title={zoneTitle(report)}
            lead={`Post-quantum DNSSEC · ${describeStudy(report)}`}
            actions={actions}
          />
          <ReportBody scope={scope} busy={false} />
        </main>
      </QueryClientProvider>
    </MantineProvider>
  );
}
