import { Button, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useMemo, useState } from "react";
import { api, result } from "../../api/client";
import { algorithmsQuery, presetsQuery } from "../../api/queries";
import { startStudy } from "../../api/studies";
import type { Algorithm, Denial, Schemas } from "../../api/types";

import { Failure, Loaded } from "../../ui/Failure";
import { Panel } from "../../ui/Panel";
import { Tag } from "../../ui/Tag";
import { NoWorkerNote } from "../../workers/NoWorkerNote";
import { AlgorithmPicker } from "./AlgorithmPicker";
import { type Draft, firstDraft, requestOf } from "./draft";
import classes from "./new.module.css";
import { Settings } from "./Settings";

const TYPING_PAUSE_MS = 200;
const LONG_STUDY_SECONDS = 3600;

type Props = { zoneId: string; signedDenial: Denial | null | undefined };

export function NewStudy(props: Props) {
  const algorithms = useQuery(algorithmsQuery);
  const presets = useQuery(presetsQuery);
  return (
    <Panel title="New study">
      <NoWorkerNote />
      <Loaded query={algorithms}>
        {(catalogue) => (
          <Loaded query={presets}>
            {(ready) => <Form {...props} catalogue={catalogue} presets={ready} />}
          </Loaded>
        )}
      </Loaded>
    </Panel>
  );
}

type FormProps = Props & { catalogue: Algorithm[]; presets: Schemas["StudyPreset"][] };

function Form({ zoneId, signedDenial, catalogue, presets }: FormProps) {
  const navigate = useNavigate();
  const [draft, setDraft] = useState(() =>
    firstDraft(presets[0]?.algorithms ?? [], signedDenial ?? "nsec"),
  );
  const edit = (patch: Partial<Draft>) => setDraft((old) => ({ ...old, ...patch }));
  const { body, key } = useMemo(
    // A new key for each edit: only a repeat of the same request is the same study.
    () => ({
      body: requestOf(zoneId, draft),
      key: crypto.getRandomValues(new Uint32Array(4)).join("-"),
    }),
    [zoneId, draft],
  );
  const [settled] = useDebouncedValue(body, TYPING_PAUSE_MS);
  const lacking = lackingIn(body);
  const estimate = useQuery({
    queryKey: ["estimate", settled],
    queryFn: () => result(api.POST("/api/v1/studies/estimate", { body: settled })),
    enabled: !lackingIn(settled),
    placeholderData: keepPreviousData,
  });
  const start = useMutation({
    mutationFn: () => startStudy(body, key),
    onSuccess: ({ id }) => navigate({ to: "/studies/$studyId", params: { studyId: id } }),
  });
  // Nobody starts a study before they have seen how long this very one will take.
  const known = !lacking && settled === body && estimate.isSuccess && !estimate.isPlaceholderData;
  const problem = lacking ? new Error(lacking) : estimate.error;
  return (
    <form
      className={classes.form}
      onSubmit={(event) => {
        event.preventDefault();
        if (known) start.mutate();
      }}
    >
      <AlgorithmPicker catalogue={catalogue} presets={presets} draft={draft} edit={edit} />
      <Settings catalogue={catalogue} draft={draft} edit={edit} />
      <Failure error={start.error} />
      <div className={classes.launch}>
        <div aria-live="polite">
          {problem ? (
            <Failure error={problem} />
          ) : (
            estimate.data && <Forecast plan={estimate.data} />
          )}
        </div>
        <Button type="submit" size="md" disabled={!known} loading={start.isPending}>
          Start the study
        </Button>
      </div>
    </form>
  );
}

function lackingIn({ algorithms, denials, cpu_levels }: Schemas["NewStudy"]): string | null {
  const lists = { algorithm: algorithms, denial: denials, "CPU level": cpu_levels };
  const empty = Object.entries(lists).find(([, list]) => !list?.length);
  return empty ? `Choose at least one ${empty[0]}.` : null;
}

function Forecast({ plan }: { plan: Schemas["PlanSummary"] }) {
  const { value, basis } = plan.expected_seconds;
  return (
    <>
      <Text component="div" fw={650}>
        How long it will take <Tag>{basis}</Tag>{" "}
        {value > LONG_STUDY_SECONDS && <Tag tone="bad">a long study</Tag>}
      </Text>
      <Text size="sm">{plan.explanation}</Text>
    </>
  );
}
