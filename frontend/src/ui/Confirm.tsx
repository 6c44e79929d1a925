import { Button, Group, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { useMutation, useQueryClient } from "@tanstack/react-query";
import { Failure } from "./Failure";

type Props = {
  verb: "Delete" | "Revoke";
  /** What the verb acts on, such as "the study of example.org". */
  subject: string;
  consequence: string;
  action: () => Promise<unknown>;
  /** For a table's row. */
  compact?: boolean;
};

/** A button for something that cannot be undone: it asks first, and refreshes the page after. */
export function Confirm({ verb, subject, consequence, action, compact }: Props) {
  const [opened, { open, close }] = useDisclosure();
  const queries = useQueryClient();
  const run = useMutation({
    mutationFn: action,
    onSuccess: () => {
      close();
      void queries.invalidateQueries();
    },
  });
  return (
    <>
      <Button
        variant={compact ? "subtle" : "default"}
        color="red"
        size={compact ? "compact-sm" : "sm"}
        aria-label={`${verb} ${subject}`}
        onClick={open}
      >
        {verb}
      </Button>
      <Modal opened={opened} onClose={close} title={`${verb} ${subject}?`}>
        <Stack>
          <Text size="sm">{consequence}</Text>
          <Failure error={run.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={close} data-autofocus>
              Keep it
            </Button>
            <Button color="red" loading={run.isPending} onClick={() => run.mutate()}>
              {verb}
            </Button>
          </Group>
        </Stack>
      </Modal>
    </>
  );
}
