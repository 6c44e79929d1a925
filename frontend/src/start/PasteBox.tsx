import { Textarea } from "@mantine/core";
import type { Ref } from "react";
import classes from "./start.module.css";

const EXAMPLE = `$ORIGIN example.org.
@    3600 IN SOA ns1 hostmaster 1 7200 900 1209600 300
@    3600 IN NS  ns1
ns1  3600 IN A   192.0.2.53`;

type Props = {
  label: string;
  rows: number;
  value: string;
  onChange: (text: string) => void;
  ref?: Ref<HTMLTextAreaElement>;
};

export function PasteBox({ onChange, ...props }: Props) {
  return (
    <Textarea
      {...props}
      w="100%"
      wrap="off"
      spellCheck={false}
      classNames={{ input: classes.paste }}
      placeholder={EXAMPLE}
      onChange={(event) => onChange(event.currentTarget.value)}
    />
  );
}
