import { readFileSync } from "node:fs";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vite";

/** Built file by source: Swagger UI for the service's /docs, and the licence of the font. */
const COPIED = {
  "swagger/swagger-ui-bundle.js": "swagger-ui-dist/swagger-ui-bundle.js",
  "swagger/swagger-ui-bundle.js.LICENSE.txt": "swagger-ui-dist/swagger-ui-bundle.js.LICENSE.txt",
  "swagger/swagger-ui.css": "swagger-ui-dist/swagger-ui.css",
  "swagger/LICENSE": "swagger-ui-dist/LICENSE",
  "swagger/NOTICE": "swagger-ui-dist/NOTICE",
  "assets/inter-license.txt": "@fontsource-variable/inter/LICENSE",
};

const copyFiles: Plugin = {
  name: "copy-files",
  generateBundle() {
    for (const [fileName, from] of Object.entries(COPIED)) {
      const source = readFileSync(new URL(`node_modules/${from}`, import.meta.url));
      this.emitFile({ type: "asset", fileName, source });
    }
  },
};

export default defineConfig({
  plugins: [react(), copyFiles],
  build: {
    outDir: "../backend/pqzone_server/static",
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: URL for fonts.
    assetsInlineLimit: 0,
    // Plotly is one file of this size, and loads only with the first chart.
    chunkSizeWarningLimit: 1300,
    license: { fileName: "assets/licenses.md" },
  },
  // The browser's Host header is passed on, because the API checks it against Origin.
  server: {
    proxy: {
      "/api": { target: process.env.PQZONE_URL ?? "http://127.0.0.1:8053", changeOrigin: false },
    },
  },
});
