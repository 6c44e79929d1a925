import { MantineProvider } from "@mantine/core";
import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { problemOf } from "../api/client";
import { sessionQuery } from "../api/queries";
import { router } from "./router";
import { theme } from "./theme";

/** A session that has ended brings the sign-in form back, at the same address. */
function onError(error: Error) {
  if (problemOf(error)?.status === 401) queries.setQueryData(sessionQuery.queryKey, null);
}

function worthRetrying(failures: number, error: Error): boolean {
  const status = problemOf(error)?.status ?? 0;
  return failures < 2 && (status === 0 || status > 500);
}

const queries = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  // A server on loopback answers even when the browser thinks it is offline.
  defaultOptions: {
    queries: { retry: worthRetrying, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export function App() {
  return (
    <MantineProvider
      theme={theme}
      defaultColorScheme="auto"
      withCssVariables={false}
      withGlobalClasses={false}
    >
      <QueryClientProvider client={queries}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </MantineProvider>
  );
}
