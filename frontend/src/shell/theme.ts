import { createTheme } from "@mantine/core";
import type { MouseEvent } from "react";

/**
 * A double click counts once. The server often answers between the two clicks, so the second would
 * repeat the request, or press whichever button has taken the first one's position.
 */
function dropRepeatedClick(event: MouseEvent) {
  if (event.detail <= 1) return;
  event.preventDefault();
  event.stopPropagation();
}

// The Content-Security-Policy forbids <style> elements, so colours and fonts are in theme.css, and
// Mantine's Grid, SimpleGrid, Flex, AppShell, responsive props and scroll lock are not used.
export const theme = createTheme({
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    Anchor: { defaultProps: { underline: "always", inherit: true } },
    Button: { defaultProps: { onClickCapture: dropRepeatedClick } },
    Modal: {
      defaultProps: {
        lockScroll: false,
        // A stray click, such as the second of a double click, must not discard what was typed.
        closeOnClickOutside: false,
        closeButtonProps: { "aria-label": "Close" },
      },
    },
    InputWrapper: {
      defaultProps: { inputWrapperOrder: ["label", "input", "description", "error"] },
    },
  },
});
