import { Button, Modal, Stack, Text } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { IconLink } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { api, result } from "../api/client";
import { ofStudy, revokeShare } from "../api/studies";
import { dateTime } from "../format/numbers";
import type { View } from "../report/view";
import { stringifySearch } from "../shell/search";
import { Choice } from "../ui/Choice";
import { Copyable } from "../ui/Copyable";
import { Failure, Loading } from "../ui/Failure";
import { Note } from "../ui/Note";

const DAY_SECONDS = 86_400;
const USUAL_DAYS = 30;
const LIFETIMES = [
  [1, "1 day"],
  [7, "7 days"],
  [USUAL_DAYS, `${USUAL_DAYS} days`],
  [0, "No expiry"],
] as const;

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

/** One click makes a link to the report as it is being viewed. */
export function ShareButton({ studyId, view }: { studyId: string; view: View }) {
  const [opened, { open, close }] = useDisclosure();
  // Not `share.variables`, which changes a moment after the click: the choice would flick back.
  const [chosenDays, setChosenDays] = useState(USUAL_DAYS);
  const share = useMutation({
    mutationFn: async ({ days, replaces }: { days: number; replaces?: string }) => {
      // Or a shorter expiry would leave the longer-lived link open.
      if (replaces) await revokeShare(replaces);
      const body = {
        view: stringifySearch(view).slice(1),
        expires_in_seconds: days * DAY_SECONDS || null,
      };
      return result(api.POST("/api/v1/studies/{study_id}/shares", { ...ofStudy(studyId), body }));
    },
  });
  const link = share.data;
  const make = (days: number, replaces?: string) => {
    setChosenDays(days);
    share.mutate({ days, replaces });
  };
  return (
    <>
      <Button
        leftSection={<IconLink size={16} aria-hidden />}
        onClick={() => {
          open();
          make(USUAL_DAYS);
        }}
      >
        Share
      </Button>
      <Modal opened={opened} onClose={close} title="Share this report" size="lg">
        <Stack>
          <Text size="sm">
            Anyone with this link sees the report as you do now, and can move the what-ifs. They
            need not sign in. It holds the zone's own name, and no name from inside the zone.
          </Text>
          <Failure error={share.error} />
          {share.isPending && <Loading />}
          {link && <Copyable label="Share link" value={link.url} />}
          <Choice
            label="Lasts"
            value={chosenDays}
            options={LIFETIMES}
            onChange={(days) => !share.isPending && make(days, link?.id)}
          />
          <Text size="sm" c="dimmed">
            {link?.expires_at && `It expires on ${dateTime(link.expires_at)}. `}
            Changing how long it lasts replaces the link. You can revoke it under{" "}
            <Link to="/shares">Links</Link>.
          </Text>
          {link && LOOPBACK.test(new URL(link.url).hostname) && (
            <Note tone="caution">
              This address works only on this machine. For a colleague elsewhere, serve pqzone under
              a name that they can reach, or send an export.
            </Note>
          )}
        </Stack>
      </Modal>
    </>
  );
}
