import { Button, NativeSelect, Text } from "@mantine/core";
import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { zoneQuery, zonesQuery } from "../api/queries";
import { plural } from "../format/numbers";
import { ActionBar } from "../ui/ActionBar";

type Props = {
  algorithms: string[];
  /** Undefined for a zone that is still to be added. */
  zoneId: string | undefined;
  onZone: (zoneId: string | undefined) => void;
};

/** Takes the ticked algorithms to a zone's study form, or to the start page for a new zone. */
export function TakeToStudy({ algorithms, zoneId, onZone }: Props) {
  const navigate = useNavigate();
  const newest = useInfiniteQuery(zonesQuery({})).data ?? [];
  const chosen = useQuery({ ...zoneQuery(zoneId ?? ""), enabled: Boolean(zoneId) }).data;
  const zones = [...(chosen ? [chosen] : []), ...newest.filter(({ id }) => id !== chosen?.id)];
  const options = zones.filter(({ state }) => state === "ready");
  const search = { algorithms: algorithms.join() };
  return (
    <ActionBar onPhoneToo={algorithms.length > 0 || undefined}>
      <Text size="sm" fw={550} role="status">
        {algorithms.length
          ? `${plural(algorithms.length, "algorithm")} ticked`
          : "Tick algorithms to study"}
      </Text>
      <NativeSelect
        aria-label="Zone to study"
        flex="1 1 8rem"
        maw="16rem"
        value={zoneId ?? ""}
        data={[
          { value: "", label: "A new zone" },
          ...options.map(({ id, name }) => ({ value: id, label: name })),
        ]}
        onChange={(event) => onZone(event.currentTarget.value || undefined)}
      />
      <Button
        disabled={algorithms.length === 0}
        onClick={() =>
          zoneId
            ? navigate({ to: "/zones/$zoneId", params: { zoneId }, search })
            : navigate({ to: "/", search })
        }
      >
        Study these
      </Button>
    </ActionBar>
  );
}
