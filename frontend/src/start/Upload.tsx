import { Button, Stack, Text, Textarea } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { IconFileUpload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useRef, useState } from "react";
import { uploadZone } from "../api/zones";
import { bytes } from "../format/numbers";
import { Failure } from "../ui/Failure";
import { Meter } from "../ui/Meter";
import { Panel } from "../ui/Panel";
import classes from "./start.module.css";

/** A text box chokes on more than this, so such a paste is uploaded at once. */
const LONG_PASTE_CHARACTERS = 200_000;

const asFile = (text: string) => new File([text], "Pasted zone");

export function Upload() {
  const navigate = useNavigate();
  const [sentBytes, setSentBytes] = useState(0);
  const [text, setText] = useState("");
  const [dragging, setDragging] = useState(false);
  const stop = useRef(new AbortController());
  const upload = useMutation({
    mutationFn: (file: File) => {
      stop.current = new AbortController();
      setSentBytes(0);
      return uploadZone(file, setSentBytes, stop.current.signal);
    },
  });
  const send = (file: File | undefined) => {
    if (!file || upload.isPending) return;
    // Given here, this does not pull back someone who has gone to another page meanwhile.
    upload.mutate(file, {
      onSuccess: ({ id }) => navigate({ to: "/zones/$zoneId", params: { zoneId: id } }),
    });
  };

  // The whole window takes a drop or a paste: a near miss must not open the file in the browser.
  useWindowEvent("dragover", (event) => {
    event.preventDefault();
    setDragging(true);
  });
  useWindowEvent("dragleave", () => setDragging(false));
  useWindowEvent("drop", (event) => {
    setDragging(false);
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    send(event.dataTransfer.files[0]);
  });
  useWindowEvent("paste", (event) => {
    const pasted = event.clipboardData?.getData("text") ?? "";
    const long = pasted.length > LONG_PASTE_CHARACTERS ? asFile(pasted) : undefined;
    const file = event.clipboardData?.files[0] ?? long;
    if (file) {
      event.preventDefault();
      send(file);
    } else if (!(event.target instanceof HTMLTextAreaElement)) setText(pasted);
  });

  return (
    <Panel
      title="Bring your own zone"
      lead="A master file or the output of dig AXFR, signed or not, plain or gzipped. It stays with this server and its workers."
    >
      {!stop.current.signal.aborted && <Failure error={upload.error} />}
      {upload.isPending ? (
        <Stack>
          <Meter
            label={`Uploading ${upload.variables.name}`}
            share={sentBytes / (upload.variables.size || 1)}
            detail={`${bytes(sentBytes)} of ${bytes(upload.variables.size)}`}
          />
          <Button variant="default" onClick={() => stop.current.abort()}>
            Cancel the upload
          </Button>
        </Stack>
      ) : (
        <>
          <label className={classes.drop} data-dragging={dragging || undefined}>
            <IconFileUpload size={36} stroke={1.4} aria-hidden />
            <Text component="span" fw={550}>
              Drop a zone file here, or <u>choose one</u>
            </Text>
            <input type="file" onChange={(event) => send(event.currentTarget.files?.[0])} />
          </label>
          <Stack gap="xs" align="flex-start">
            <Textarea
              label="Or paste it"
              w="100%"
              rows={5}
              wrap="off"
              spellCheck={false}
              classNames={{ input: classes.paste }}
              placeholder={
                "$ORIGIN example.org.\n@    3600 IN SOA ns1 hostmaster 1 7200 900 1209600 300\n@    3600 IN NS  ns1\nns1  3600 IN A   192.0.2.53"
              }
              value={text}
              onChange={(event) => setText(event.currentTarget.value)}
            />
            <Button disabled={!text.trim()} onClick={() => send(asFile(text))}>
              Read this zone
            </Button>
          </Stack>
        </>
      )}
    </Panel>
  );
}
