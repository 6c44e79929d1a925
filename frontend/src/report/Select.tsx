import { NativeSelect } from "@mantine/core";

type Props = {
  label: string;
  value: string;
  options: readonly (readonly [value: string, label: string])[];
  onChange: (value: string) => void;
  error?: string;
};

/** A drop-down list with the props of `Choice`, for options that are too many or too long for it. */
export function Select({ options, onChange, ...input }: Props) {
  return (
    <NativeSelect
      size="xs"
      maw="100%"
      {...input}
      data={options.map(([value, label]) => ({ value, label }))}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
