import { Checkbox, Group, NativeSelect, Stack, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { workersQuery } from "../../api/queries";
import type { CpuLevel, Denial } from "../../api/types";
import { DENIALS, entries, KEYS, withWarning } from "../../format/words";
import { Disclosure } from "../../ui/Disclosure";
import { Columns } from "../../ui/Panel";
import type { DraftProps } from "./AlgorithmPicker";
import type { Draft } from "./draft";

type FieldOf<Value> = {
  [Name in keyof Draft]: Draft[Name] extends Value ? Name : never;
}[keyof Draft];

const LEVELS: Record<CpuLevel, string> = {
  native: "The worker's own",
  "x86-64-v2": "No AVX2",
  "x86-64-v3": "AVX2",
  "x86-64-v4": "AVX-512",
};

const MODES = {
  auto: "Auto: full if it fits the budget",
  quick: "Quick: time a sample",
  full: "Full: the whole zone",
};

/** Props that tie an input to one field of the draft. */
function binder({ draft, edit }: DraftProps) {
  return {
    text: (name: FieldOf<string>) => ({
      value: draft[name],
      onChange: (event: { currentTarget: { value: string } }) =>
        edit({ [name]: event.currentTarget.value }),
    }),
    flag: (name: FieldOf<boolean>) => ({
      checked: draft[name],
      onChange: (event: { currentTarget: { checked: boolean } }) =>
        edit({ [name]: event.currentTarget.checked }),
    }),
  };
}

const options = (labels: Record<string, string>) =>
  entries(labels).map(([value, label]) => ({ value, label }));

export function Settings(props: DraftProps) {
  const { draft, edit } = props;
  const workers = useQuery(workersQuery).data ?? [];
  const hosts = workers.filter(({ id }) => !draft.worker || id === draft.worker);
  const offered = (level: CpuLevel) =>
    hosts.some((host) => host.online && host.cpu_levels.includes(level));
  return (
    <>
      <Group gap="1.25rem 3rem" align="flex-start">
        <Checkbox.Group
          label="Denial of existence"
          value={draft.denials}
          onChange={(denials) => edit({ denials: denials as Denial[] })}
        >
          <Group mt={6}>
            {entries(DENIALS).map(([denial, label]) => (
              <Checkbox key={denial} value={denial} label={label} />
            ))}
          </Group>
        </Checkbox.Group>
        <Checkbox.Group
          label="CPU levels"
          value={draft.cpu_levels}
          onChange={(levels) => edit({ cpu_levels: levels as CpuLevel[] })}
        >
          <Group mt={6} align="flex-start">
            {entries(LEVELS).map(([level, meaning]) => (
              <Checkbox
                key={level}
                value={level}
                label={level}
                description={offered(level) ? meaning : "No worker has it"}
                disabled={!offered(level) && !draft.cpu_levels.includes(level)}
              />
            ))}
          </Group>
        </Checkbox.Group>
      </Group>
      <LabSettings {...props} />
      <Disclosure summary="Rounds, mode, keys and worker">
        <MethodSettings
          {...props}
          hosts={Object.fromEntries(workers.map(({ id, name }) => [id, name]))}
        />
      </Disclosure>
    </>
  );
}

function MethodSettings(props: DraftProps & { hosts: Record<string, string> }) {
  const { catalogue, draft, hosts } = props;
  const { text } = binder(props);
  const baselines = catalogue.filter(({ runnable, id }) => runnable || id === draft.baseline);
  return (
    <Columns least="15rem">
      <TextInput
        label="Rounds"
        description="More give narrower intervals"
        inputMode="numeric"
        {...text("rounds")}
      />
      <NativeSelect label="Mode" data={options(MODES)} {...text("mode")} />
      <TextInput
        label="Time budget, seconds"
        description="More gives larger samples"
        inputMode="decimal"
        {...text("budget")}
      />
      <NativeSelect
        label="Baseline"
        description="Always part of the study"
        data={baselines.map((entry) => ({ value: entry.id, label: withWarning(entry) }))}
        {...text("baseline")}
      />
      <NativeSelect label="Keys" data={options(KEYS)} {...text("keys")} />
      <NativeSelect label="Worker" data={options({ "": "Any", ...hosts })} {...text("worker")} />
      <TextInput
        label="Threads"
        placeholder="Every core"
        inputMode="numeric"
        {...text("threads")}
      />
      <TextInput label="Seed" placeholder="Drawn at random" inputMode="numeric" {...text("seed")} />
      {draft.denials.some((denial) => denial !== "nsec") && (
        <>
          <TextInput
            label="NSEC3 salt, in hex"
            placeholder="None, as RFC 9276 advises"
            {...text("nsec3_salt")}
          />
          <TextInput
            label="NSEC3 extra iterations"
            inputMode="numeric"
            {...text("nsec3_iterations")}
          />
        </>
      )}
    </Columns>
  );
}

function LabSettings(props: DraftProps) {
  const { text, flag } = binder(props);
  return (
    <Stack>
      <Checkbox
        label="Also run the lab"
        description="Real queries to the signed zone on the worker's loopback: TCP fallback, ARRF and online signing"
        {...flag("lab")}
      />
      {props.draft.lab && (
        <Columns least="15rem">
          <TextInput
            label="Question"
            placeholder="Picked for you, or NAME TYPE"
            spellCheck={false}
            {...text("query")}
          />
          <TextInput label="Round-trip time, ms" inputMode="decimal" {...text("rtt_ms")} />
          <TextInput
            label="Bandwidth, Mbit/s"
            placeholder="Unlimited"
            inputMode="decimal"
            {...text("bandwidth_mbps")}
          />
          <TextInput label="UDP limit, bytes" inputMode="numeric" {...text("udp_size")} />
          <Checkbox label="Sign online, as each query arrives" {...flag("online")} />
          {props.draft.online && (
            <Checkbox label="Cache those signatures" {...flag("signature_cache")} />
          )}
        </Columns>
      )}
    </Stack>
  );
}
