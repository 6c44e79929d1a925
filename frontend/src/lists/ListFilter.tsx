import { Button, Group, TextInput } from "@mantine/core";
import { useDebouncedCallback } from "@mantine/hooks";
import { IconSearch, IconX } from "@tabler/icons-react";
import { Link, useSearch } from "@tanstack/react-router";
import { useState } from "react";
import type { Filter } from "../api/queries";
import { useSearchChange } from "../shell/useSearchChange";
import classes from "./lists.module.css";

const TYPING_PAUSE_MS = 300;

export const NO_MATCH = "Nothing matches this search.";

/** The search text and the label that the URL narrows a list to. */
export function useFilter(): Filter {
  const { q, label } = useSearch({ strict: false });
  return { q: q?.trim() || undefined, label: label || undefined };
}

export const isNarrowed = ({ q, label }: Filter) => Boolean(q || label);

export function ListFilter({ what }: { what: string }) {
  const { q, label } = useFilter();
  const change = useSearchChange();
  const [typed, setTyped] = useState<string>();
  // Replacing the history entry lets Back skip half-typed searches.
  const search = useDebouncedCallback(
    (text: string) => change({ q: text || undefined }, { replace: true }),
    TYPING_PAUSE_MS,
  );
  return (
    <Group gap="xs">
      <TextInput
        type="search"
        aria-label={`Search ${what}`}
        placeholder="Search by name, origin or label"
        leftSection={<IconSearch size={16} aria-hidden />}
        flex="0 1 22rem"
        value={typed ?? q ?? ""}
        onChange={(event) => {
          setTyped(event.currentTarget.value);
          search(event.currentTarget.value);
        }}
        onBlur={() => {
          search.flush();
          setTyped(undefined);
        }}
      />
      {label && (
        <Button
          variant="light"
          maw="100%"
          rightSection={<IconX size={14} aria-hidden />}
          aria-label={`Stop showing only the label ${label}`}
          onClick={() => change({ label: undefined })}
        >
          Label: {label}
        </Button>
      )}
    </Group>
  );
}

type LabelsProps = {
  labels: readonly string[] | undefined;
  list: "/zones" | "/studies" | "/fleet";
};

/** Each label links to the list of all that carries it. */
export function Labels({ labels = [], list }: LabelsProps) {
  return labels.map((label) => (
    <Link key={label} to={list} search={{ label }} className={classes.label}>
      {label}
    </Link>
  ));
}
