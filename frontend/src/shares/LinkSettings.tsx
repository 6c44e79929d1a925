import { Button, Text } from "@mantine/core";
import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { api, result } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { dateTime } from "../format/numbers";
import { Failure } from "../ui/Failure";
import { Form } from "../ui/Form";
import {
  expiryOf,
  LINK_LABELS,
  Lifetime,
  Wording,
  type Words,
  wordingOf,
  wordsOf,
} from "./linkFields";

type Share = Schemas["Share"];

type Props = {
  link: Share;
  /** The lifetime that the server last accepted, where it is known. */
  days: number | undefined;
  onDays: (days: number) => void;
  /** The label and the note as typed. The caller keeps them, so that closing a dialog loses nothing. */
  wording: Words;
  onWording: (wording: Words) => void;
};

function useChange({ id }: Share) {
  const queries = useQueryClient();
  const params = { path: { share_id: id } };
  return useAction({
    mutationFn: async (body: Schemas["ShareChange"]) => {
      await result(api.PATCH("/api/v1/shares/{share_id}", { params, body }));
      await queries.invalidateQueries({ queryKey: ["shares"] });
    },
  });
}

/** Changes a link in place, so that a copy of its address goes on working. */
export function LinkSettings({ link, days, onDays, wording, onWording }: Props) {
  const saved = wordsOf(link);
  const [askedDays, setAskedDays] = useState<number>();
  const expire = useChange(link);
  const reword = useChange(link);
  const changeLifetime = (wanted: number) => {
    if (askedDays !== undefined) return;
    setAskedDays(wanted);
    expire.run(expiryOf(wanted), {
      onSuccess: () => onDays(wanted),
      // After a failure the choice goes back to the lifetime that still holds.
      onSettled: () => setAskedDays(undefined),
    });
  };
  const unsaved = wording.label.trim() !== saved.label || wording.note.trim() !== saved.note;
  return (
    <Form onSubmit={() => reword.run(wordingOf(wording))}>
      <div>
        <Lifetime days={askedDays ?? days} onChange={changeLifetime} />
        <Text size="sm" c="dimmed" mt={6} role="status">
          {link.expires_at ? `It expires on ${dateTime(link.expires_at)}.` : "It does not expire."}{" "}
          A change counts from now, and keeps the address.
        </Text>
      </div>
      <Failure error={expire.error} retry={expire.retry} labels={LINK_LABELS} />
      <Wording value={wording} onChange={onWording} />
      <Failure error={reword.error} retry={reword.retry} labels={LINK_LABELS} />
      {unsaved && (
        <Button type="submit" loading={reword.isPending}>
          Save the label and the note
        </Button>
      )}
    </Form>
  );
}
