// Builds the script and the styles that pqzone.export.html puts inside a report's single HTML file.
import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

const LICENCES = "licences.md";
const FONT_LICENCE = "node_modules/@fontsource-variable/inter/LICENSE";

const forOneFile: Plugin = {
  name: "for-one-file",
  generateBundle: {
    order: "post",
    handler(_, bundle) {
      for (const file of Object.values(bundle)) {
        if (file.type === "chunk") {
          // An HTML parser acts on these three inside a script, even within a string.
          file.code = file.code.replace(/<(?=\/?script|!--)/gi, "\\x3C");
        } else if (file.fileName === LICENCES) {
          const font = readFileSync(new URL(FONT_LICENCE, import.meta.url), "utf8");
          file.source = `${file.source}\n## Inter\n\n${font}`;
        }
      }
    },
  },
};

export default defineConfig({
  plugins: [react(), forOneFile],
  // Only the loader of separate chunks reads this, and one file has none.
  define: { "import.meta": "{}" },
  build: {
    outDir: "../core/pqzone/export/bundle",
    emptyOutDir: true,
    assetsInlineLimit: Number.POSITIVE_INFINITY,
    chunkSizeWarningLimit: 2500,
    cssCodeSplit: false,
    modulePreload: false,
    reportCompressedSize: false,
    license: { fileName: LICENCES },
    rolldownOptions: {
      input: "src/report/standalone/main.tsx",
      output: { format: "iife", entryFileNames: "report.js", assetFileNames: "report[extname]" },
    },
  },
});
