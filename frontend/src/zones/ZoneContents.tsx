import { Stack, Text } from "@mantine/core";
import type { Schemas } from "../api/types";
import { bytes, count, plural, seconds } from "../format/numbers";
import { DENIALS } from "../format/words";
import { DataTable } from "../ui/DataTable";
import { Disclosure } from "../ui/Disclosure";
import { Facts } from "../ui/Text";

type Summary = Schemas["ZoneSummary"];

/** A list with more warnings than this is closed at first. */
const FEW_WARNINGS = 10;

function tally(counts: Record<string, number>): string {
  return Object.entries(counts)
    .filter(([, number]) => number > 0)
    .toSorted(([, a], [, b]) => b - a)
    .map(([what, number]) => `${count(number)}\u00a0${what}`)
    .join(", ");
}

function describeSigning({ keys, signatures, denial }: NonNullable<Summary["signed"]>): string {
  const numbers = [...new Set([...keys, ...signatures].map(({ number }) => number))];
  return [
    numbers.length > 0 && `algorithm ${numbers.join(" and ")}`,
    plural(keys.length, "key"),
    denial && DENIALS[denial],
  ]
    .filter(Boolean)
    .join(", ");
}

/** What was read from a zone file, what was left out, and each warning. */
export function ZoneContents({ summary }: { summary: Summary }) {
  const { warnings, warning_count, signed } = summary;
  const dropped = tally({
    ...summary.dropped,
    duplicate: summary.duplicates,
    "outside the zone": summary.out_of_zone,
  });
  return (
    <Stack>
      <Facts
        facts={{
          Origin: summary.origin === "." ? ". (the root)" : summary.origin,
          Records: count(summary.records),
          RRsets: count(summary.rrsets),
          Delegations: count(summary.delegations),
          "With a DS record": summary.delegations > 0 && count(summary.secure_delegations),
          "Unsigned, as text": bytes(summary.text_bytes),
          "Read in": seconds(summary.read_seconds),
        }}
      />
      <Stack gap={4}>
        <Text size="sm">
          <strong>Kept:</strong> {tally(summary.types)}.
        </Text>
        <Text size="sm">
          <strong>Dropped:</strong> {dropped || "nothing"}.
        </Text>
        {signed && (
          <Text size="sm">
            <strong>Came signed:</strong> {describeSigning(signed)}. Studies sign it afresh, and
            compare with that.
          </Text>
        )}
      </Stack>
      {warning_count > 0 && (
        <Disclosure
          summary={plural(warning_count, "warning")}
          open={warnings.length <= FEW_WARNINGS}
        >
          {warnings.length > 0 && (
            <DataTable
              label="Warnings"
              rows={warnings}
              columns={[
                {
                  title: "Where",
                  cell: ({ line }) => (line === null ? "Whole file" : `Line\u00a0${line}`),
                },
                { title: "Warning", kind: "prose", cell: ({ message }) => message },
              ]}
            />
          )}
          {warning_count > warnings.length && (
            <Text size="sm" c="dimmed">
              {count(warning_count - warnings.length)} are not listed.
            </Text>
          )}
        </Disclosure>
      )}
    </Stack>
  );
}
