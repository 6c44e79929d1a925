import { Button, Group, Loader, Text } from "@mantine/core";
import type { UseInfiniteQueryResult, UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { explain, type FieldLabels, isGone, mayPass } from "../api/problems";
import { Note } from "./Note";

type FailureProps = {
  error: Error | null | undefined;
  /** Repeats the request. It is offered only where repeating could help. */
  retry?: () => unknown;
  /** The page's own label for each field of the request. */
  labels?: FieldLabels;
};

export function Failure({ error, retry, labels }: FailureProps) {
  if (!error) return null;
  return (
    <Note tone="bad">
      {explain(error, labels)}{" "}
      {retry && mayPass(error) && (
        <Button variant="default" size="compact-sm" onClick={() => retry()}>
          Try again
        </Button>
      )}
    </Note>
  );
}

export function Loading() {
  return (
    <Group gap="xs" role="status">
      <Loader size="xs" />
      <Text size="sm" c="dimmed">
        Loading…
      </Text>
    </Group>
  );
}

type LoadedProps<Data> = {
  query: Pick<UseQueryResult<Data>, "data" | "error"> & { refetch: () => unknown };
  children: (data: Data) => ReactNode;
};

/** A query's data once it is there. After a failed refresh it stays, unless it was deleted. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  return (
    <>
      <Failure error={query.error} retry={query.refetch} />
      {query.data === undefined && !query.error && <Loading />}
      {query.data !== undefined && !isGone(query.error) && children(query.data)}
    </>
  );
}

type ListProps<Item> = {
  query: LoadedProps<Item[]>["query"] &
    Pick<UseInfiniteQueryResult, "hasNextPage" | "isFetchingNextPage"> & {
      fetchNextPage: () => unknown;
    };
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
};

export function LoadedList<Item>({ query, empty, children }: ListProps<Item>) {
  return (
    <>
      <Loaded query={query}>
        {(items) => (items.length ? children(items) : <Text c="dimmed">{empty}</Text>)}
      </Loaded>
      {query.hasNextPage && (
        <Button
          variant="default"
          loading={query.isFetchingNextPage}
          onClick={() => query.fetchNextPage()}
        >
          Show more
        </Button>
      )}
    </>
  );
}
