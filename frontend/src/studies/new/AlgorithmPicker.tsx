import { Button, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { StatusTag } from "../../algorithms/Standing";
import type { Algorithm, Schemas } from "../../api/types";
import { exactBytes } from "../../format/numbers";
import { AlgorithmName } from "../../ui/AlgorithmName";
import { Choice } from "../../ui/Choice";
import { Columns } from "../../ui/Panel";
import { Tag } from "../../ui/Tag";
import { Aside } from "../../ui/Text";
import type { Draft } from "./draft";
import classes from "./new.module.css";

export type DraftProps = {
  catalogue: readonly Algorithm[];
  draft: Draft;
  edit: (patch: Partial<Draft>) => void;
};

type Props = DraftProps & { presets: readonly Schemas["StudyPreset"][] };

const sameIds = (a: readonly string[], b: readonly string[]) =>
  a.toSorted().join() === b.toSorted().join();

export function AlgorithmPicker({ catalogue, presets, draft, edit }: Props) {
  // Unticking an algorithm must not make it vanish, so what is listed is kept apart.
  const [listed, setListed] = useState(draft.algorithms);
  const preset = presets.find(({ algorithms }) => sameIds(algorithms, draft.algorithms));
  const shown = catalogue.filter(({ id }) => listed.includes(id));
  const toggle = (id: string, on: boolean) =>
    edit({
      algorithms: on ? [...draft.algorithms, id] : draft.algorithms.filter((other) => other !== id),
    });
  return (
    <fieldset className={classes.group} aria-label="Algorithms">
      <div>
        <Choice
          label="Preset"
          value={preset?.id}
          options={presets.map(({ id, label }) => [id, label])}
          onChange={(id) => {
            const algorithms = presets.find((each) => each.id === id)?.algorithms ?? [];
            edit({ algorithms });
            setListed(algorithms);
          }}
        />
        <Text size="sm" c="dimmed" mt={6}>
          {preset?.description ?? "Your own choice."}
        </Text>
      </div>
      <Columns least="16rem" gap="0.5rem">
        {shown.map((entry) => (
          <label key={entry.id} className={classes.algorithm}>
            <input
              type="checkbox"
              checked={draft.algorithms.includes(entry.id)}
              onChange={(event) => toggle(entry.id, event.currentTarget.checked)}
            />
            <span>
              <AlgorithmName algorithm={entry} />
              <Aside>
                Signature {entry.mtl && "on SOA and DNSKEY "}
                {exactBytes(entry.signature_bytes)}, key {exactBytes(entry.public_key_bytes)}
              </Aside>
              <StatusTag algorithm={entry} />{" "}
              {!entry.runnable && <Tag title={entry.reason ?? undefined}>size-only: no times</Tag>}
            </span>
          </label>
        ))}
      </Columns>
      {shown.length < catalogue.length && (
        <div>
          <Button
            variant="default"
            size="xs"
            onClick={() => setListed(catalogue.map(({ id }) => id))}
          >
            Choose from all {catalogue.length} algorithms
          </Button>
        </div>
      )}
      {(shown.length === catalogue.length || draft.others) && (
        <TextInput
          label="Pairs and custom sizes"
          placeholder="ecdsa-p256+falcon-512, custom:900:400"
          description="A+B signs with both. custom:KEYBYTES:SIGBYTES sizes a scheme that is not listed."
          maw="36rem"
          spellCheck={false}
          autoCapitalize="none"
          value={draft.others}
          onChange={(event) => edit({ others: event.currentTarget.value })}
        />
      )}
    </fieldset>
  );
}
