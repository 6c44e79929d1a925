import { Text } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { IconFileUpload } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import classes from "./drop.module.css";

type Props = {
  onFiles: (files: File[]) => void;
  /** Takes files that are dropped anywhere in the window. A page has at most one such field. */
  wholeWindow?: boolean;
  /** Takes one line instead of a large area. */
  compact?: boolean;
  children: ReactNode;
};

/** Takes one or more files, dropped or chosen. */
export function FileDrop({ onFiles, wholeWindow, compact, children }: Props) {
  const [dragging, setDragging] = useState(false);
  // Without this, a drop that just misses the field would open the file in place of the page.
  useWindowEvent("dragover", (event) => {
    if (!wholeWindow || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    setDragging(true);
  });
  useWindowEvent("dragleave", () => setDragging(false));
  useWindowEvent("drop", (event) => {
    setDragging(false);
    const onAField = event.target instanceof HTMLInputElement && event.target.type === "file";
    if (!wholeWindow || onAField || !event.dataTransfer?.files.length) return;
    event.preventDefault();
    onFiles([...event.dataTransfer.files]);
  });
  return (
    <label className={classes.drop} data-compact={compact} data-dragging={dragging || undefined}>
      <IconFileUpload size={compact ? 20 : 36} stroke={1.4} aria-hidden />
      <Text component="span" fw={550} size={compact ? "sm" : "md"}>
        {children}
      </Text>
      <input
        type="file"
        multiple
        onDrop={(event) => {
          event.preventDefault();
          if (event.dataTransfer.files.length) onFiles([...event.dataTransfer.files]);
        }}
        onChange={({ currentTarget: input }) => {
          const files = [...(input.files ?? [])];
          // Emptying the input lets the same file be chosen again after it has been corrected.
          input.value = "";
          if (files.length) onFiles(files);
        }}
      />
    </label>
  );
}
