import { Button, Group, Loader, Text } from "@mantine/core";
import type { UseInfiniteQueryResult, UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Note } from "./Note";

export function Failure({ error }: { error: Error | null | undefined }) {
  return error ? <Note tone="bad">{error.message}</Note> : null;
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
  query: Pick<UseQueryResult<Data>, "data" | "error">;
  children: (data: Data) => ReactNode;
};

/** A query's data once it is there. A failed refresh is said, and the old data stays. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>) {
  return (
    <>
      <Failure error={query.error} />
      {query.data === undefined ? !query.error && <Loading /> : children(query.data)}
    </>
  );
}

type ListProps<Item> = {
  query: UseInfiniteQueryResult<Item[]>;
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
          Show older ones
        </Button>
      )}
    </>
  );
}
