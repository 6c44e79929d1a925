import { Button, Text, Title } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useId } from "react";
import { type Basis, BasisTags } from "../ui/Basis";
import { Disclosure } from "../ui/Disclosure";
import { Failure } from "../ui/Failure";
import classes from "./chart.module.css";
import { downloadChart } from "./download";
import type { Draw } from "./layout";
import { Plot } from "./Plot";

/** The zone and the settings, for the caption of a saved chart, which has no page around it. */
export const ChartSubject = createContext("");

type Props = {
  title: string;
  /** One or two sentences on how to read the chart. */
  reading: string;
  bases: readonly Basis[];
  draw: Draw;
  /** The same numbers as a table. */
  children: ReactNode;
  /** Shows the table unasked, where the chart alone would leave out too much. */
  tableOpen?: boolean;
  /** For a chart that shares its row with others. Its table is not printed. */
  small?: boolean;
  /** A link to more on the same subject. */
  more?: ReactNode;
};

export function Chart({ title, reading, bases, draw, children, tableOpen, small, more }: Props) {
  const titleId = useId();
  const subject = use(ChartSubject);
  const basis = bases.length ? `Basis: ${[...new Set(bases)].join(", ")}.` : "";
  const save = useMutation({
    mutationFn: (format: "png" | "svg") =>
      downloadChart(draw, format, title, `${subject} ${basis} ${reading}`.trim()),
  });
  const tools = (
    <div className={`${classes.tools} screen-only`}>
      {more}
      {(["png", "svg"] as const).map((format) => (
        <Button
          key={format}
          variant="subtle"
          size="compact-xs"
          leftSection={!small && <IconDownload size={13} aria-hidden />}
          aria-label={`Save “${title}” as ${format.toUpperCase()}`}
          onClick={() => save.mutate(format)}
        >
          {format.toUpperCase()}
        </Button>
      ))}
    </div>
  );
  return (
    <figure className={classes.figure} aria-labelledby={titleId} data-small={small}>
      <div className={classes.together}>
        <div className={classes.head}>
          <Title order={3} id={titleId}>
            {title}
          </Title>
          <BasisTags bases={bases} />
          {!small && tools}
        </div>
        <Text size={small ? "xs" : "sm"} c="dimmed" className={classes.reading}>
          {reading}
        </Text>
        <Failure error={save.error} />
        <Plot draw={draw} label={title} small={small} />
      </div>
      <div className={classes.foot} data-printed={!small}>
        {small && tools}
        <Disclosure summary="Table" name={`Table of “${title}”`} open={tableOpen} printed={!small}>
          {children}
        </Disclosure>
      </div>
    </figure>
  );
}
