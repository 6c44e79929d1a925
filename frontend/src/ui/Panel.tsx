import { Group, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { type CSSProperties, type ReactNode, useId } from "react";
import classes from "./ui.module.css";

type HeadingProps = { title: string; lead?: ReactNode; actions?: ReactNode };

function Heading({
  title,
  lead,
  actions,
  order,
  id,
}: HeadingProps & { order: 1 | 2; id?: string }) {
  return (
    <div className={classes.heading}>
      <div className={classes.headingText}>
        <Title order={order} id={id}>
          {title}
        </Title>
        {lead && (
          <Text component="div" c="dimmed" size={order === 1 ? "md" : "sm"} mt={4}>
            {lead}
          </Text>
        )}
      </div>
      {actions && (
        <Group gap="xs" className="screen-only">
          {actions}
        </Group>
      )}
    </div>
  );
}

export function PageHeading(props: HeadingProps) {
  useDocumentTitle(`${props.title} · pqzone`);
  return <Heading order={1} {...props} />;
}

type PanelProps = Partial<HeadingProps> & { id?: string; children: ReactNode };

export function Panel({ id, title, children, ...heading }: PanelProps) {
  const titleId = useId();
  return (
    <section id={id} className={classes.panel} aria-labelledby={title && titleId}>
      {title && <Heading order={2} id={titleId} title={title} {...heading} />}
      {children}
    </section>
  );
}

type ColumnsProps = { least: string; gap?: string; children: ReactNode };

/** As many equal columns as there is room for, each at least `least` wide. */
export function Columns({ least, gap = "1rem", children }: ColumnsProps) {
  return (
    <div className={classes.columns} style={{ "--least": least, "--gap": gap } as CSSProperties}>
      {children}
    </div>
  );
}
