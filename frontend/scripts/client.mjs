// Writes src/api/schema.d.ts from the service's OpenAPI document; --check fails if it is stale.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import openapiTS, { astToString } from "openapi-typescript";

const target = new URL("../src/api/schema.d.ts", import.meta.url);
const python =
  process.env.PQZONE_PYTHON ?? fileURLToPath(new URL("../../.venv/bin/python", import.meta.url));

const document = execFileSync(python, ["-m", "pqzone_server.openapi"], { maxBuffer: 1 << 26 });
// A field with a default may be left out of a request.
const types = await openapiTS(JSON.parse(document), { defaultNonNullable: false, silent: true });
// Without the descriptions, rewording a docstring does not make the client stale.
const body = astToString(types, { formatOptions: { removeComments: true } });
const text = `// Generated from the OpenAPI document by \`npm run client\`. Do not edit.\n${body}`;

if (!process.argv.includes("--check")) {
  writeFileSync(target, text);
} else if (readFileSync(target, "utf8") !== text) {
  console.error("src/api/schema.d.ts is stale. Run `npm run client` in frontend/ and commit it.");
  process.exit(1);
}
