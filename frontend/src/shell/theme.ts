import { createTheme } from "@mantine/core";

// The Content-Security-Policy forbids <style> elements, so colours and fonts are in theme.css, and
// Mantine's Grid, SimpleGrid, Flex, AppShell, responsive props and scroll lock are not used.
export const theme = createTheme({
  cursorType: "pointer",
  respectReducedMotion: true,
  components: {
    Anchor: { defaultProps: { underline: "always", inherit: true } },
    Modal: { defaultProps: { lockScroll: false, closeButtonProps: { "aria-label": "Close" } } },
    InputWrapper: {
      defaultProps: { inputWrapperOrder: ["label", "input", "description", "error"] },
    },
  },
});
