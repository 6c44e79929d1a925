import { Button, Text } from "@mantine/core";
import { IconPlayerPlayFilled } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { publicZonesQuery, samplesQuery } from "../api/queries";
import { startStudy } from "../api/studies";
import { addZone, sampleZone } from "../api/zones";
import { bytes } from "../format/numbers";
import { Failure, Loaded } from "../ui/Failure";
import { Columns, PageHeading, Panel } from "../ui/Panel";
import { NoWorkerNote } from "../workers/NoWorkerNote";
import classes from "./start.module.css";
import { Upload } from "./Upload";

/** It has every class of response, and is small enough to sign whole. */
const EXAMPLE_ZONE = "root-like";

export function StartPage() {
  const navigate = useNavigate();
  const example = useMutation({
    mutationFn: async () => startStudy({ zone_id: (await sampleZone(EXAMPLE_ZONE)).id }),
    onSuccess: ({ id }) => navigate({ to: "/studies/$studyId", params: { studyId: id } }),
  });
  return (
    <>
      <div className={classes.hero}>
        <PageHeading
          title="What would post-quantum signatures do to your zone?"
          lead="pqzone signs and validates your zone with each candidate, works out the size of every response that it can give, and tells you what would break."
        />
        <div>
          <Button
            size="md"
            leftSection={<IconPlayerPlayFilled size={16} aria-hidden />}
            loading={example.isPending}
            onClick={() => example.mutate()}
          >
            Run an example
          </Button>
          <Text size="xs" c="dimmed" mt={6}>
            A root-like zone, in half a minute
          </Text>
        </div>
      </div>
      <Failure error={example.error} />
      <NoWorkerNote />
      <Columns least="28rem" gap="1.25rem">
        <Upload />
        <ReadyZones />
      </Columns>
    </>
  );
}

function ReadyZones() {
  const navigate = useNavigate();
  const samples = useQuery(samplesQuery);
  const published = useQuery(publicZonesQuery);
  const add = useMutation({
    mutationFn: (pick: { sample: string } | { public: string }) =>
      "sample" in pick ? sampleZone(pick.sample) : addZone(pick),
    onSuccess: ({ id }) => navigate({ to: "/zones/$zoneId", params: { zoneId: id } }),
  });
  return (
    <Panel title="Or pick a zone">
      <Failure error={add.error} />
      <Loaded query={published}>
        {(zones) =>
          zones.length > 0 && (
            <fieldset className={classes.picks} disabled={add.isPending}>
              <legend>Public zones, fetched now</legend>
              {zones.map(({ id, label, description, host }) => (
                <button key={id} type="button" onClick={() => add.mutate({ public: id })}>
                  <strong>{label}</strong> <span>{host}</span> <small>{description}</small>
                </button>
              ))}
            </fieldset>
          )
        }
      </Loaded>
      <Loaded query={samples}>
        {(zones) => (
          <fieldset className={classes.picks} disabled={add.isPending}>
            <legend>Built-in zones</legend>
            {zones.map(({ id, label, description, approximate_bytes }) => (
              <button key={id} type="button" onClick={() => add.mutate({ sample: id })}>
                <strong>{label}</strong> <span>{bytes(approximate_bytes)}</span>{" "}
                <small>{description}</small>
              </button>
            ))}
          </fieldset>
        )}
      </Loaded>
    </Panel>
  );
}
