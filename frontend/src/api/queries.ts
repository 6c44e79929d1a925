import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, everyItem, type Page, type Paged, problemOf, result } from "./client";
import type { Study } from "./types";

const PAGE_ITEMS = 50;
const SLOW_POLL_MS = 5000;

export const isActive = ({ state }: Pick<Study, "state">) =>
  state === "queued" || state === "running";

/** Null when nobody is signed in. */
export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: () =>
    result(api.GET("/api/v1/session")).catch((error) => {
      if (problemOf(error)?.status === 401) return null;
      throw error;
    }),
});

export const algorithmsQuery = queryOptions({
  queryKey: ["algorithms"],
  queryFn: () => everyItem((query) => api.GET("/api/v1/algorithms", { params: { query } })),
});

export const presetsQuery = queryOptions({
  queryKey: ["presets"],
  queryFn: () => everyItem((query) => api.GET("/api/v1/presets", { params: { query } })),
});

export const samplesQuery = queryOptions({
  queryKey: ["samples"],
  queryFn: () => everyItem((query) => api.GET("/api/v1/samples", { params: { query } })),
});

export const publicZonesQuery = queryOptions({
  queryKey: ["public-zones"],
  queryFn: () => everyItem((query) => api.GET("/api/v1/public-zones", { params: { query } })),
});

export const workersQuery = queryOptions({
  queryKey: ["workers"],
  queryFn: () => everyItem((query) => api.GET("/api/v1/workers", { params: { query } })),
  refetchInterval: SLOW_POLL_MS,
});

export const zoneQuery = (zone_id: string) =>
  queryOptions({
    queryKey: ["zone", zone_id],
    queryFn: () => result(api.GET("/api/v1/zones/{zone_id}", { params: { path: { zone_id } } })),
    refetchInterval: ({ state }) => state.data?.state === "reading" && 500,
  });

export const studyQuery = (study_id: string) =>
  queryOptions({
    queryKey: ["study", study_id],
    queryFn: () =>
      result(api.GET("/api/v1/studies/{study_id}", { params: { path: { study_id } } })),
    // Events bring changes sooner; this covers a proxy that holds them back.
    refetchInterval: ({ state }) => Boolean(state.data && isActive(state.data)) && SLOW_POLL_MS,
  });

/** A list that loads a page at a time, and is polled while any item is `changing`. */
function pagedList<Item>(
  queryKey: readonly unknown[],
  get: (query: Paged) => Promise<Page<Item>>,
  changing: (item: Item) => boolean = () => false,
) {
  return infiniteQueryOptions({
    queryKey,
    queryFn: ({ pageParam }) => get({ cursor: pageParam, limit: PAGE_ITEMS }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
    refetchInterval: ({ state }) =>
      Boolean(state.data?.pages.some((page) => page.items.some(changing))) && 2000,
  });
}

export const zonesQuery = pagedList(
  ["zones"],
  (query) => result(api.GET("/api/v1/zones", { params: { query } })),
  (zone) => zone.state === "reading",
);

export const studiesQuery = (zone_id?: string) =>
  pagedList(
    ["studies", zone_id],
    (query) => result(api.GET("/api/v1/studies", { params: { query: { ...query, zone_id } } })),
    isActive,
  );

export const sharesQuery = pagedList(["shares"], (query) =>
  result(api.GET("/api/v1/shares", { params: { query } })),
);

export const tokensQuery = pagedList(["tokens"], (query) =>
  result(api.GET("/api/v1/tokens", { params: { query } })),
);
