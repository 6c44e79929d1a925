import { Code, Stack, Text } from "@mantine/core";
import { Disclosure } from "../ui/Disclosure";

const RECIPES = {
  "On any name server, record five minutes of port 53:":
    "timeout 300 tcpdump -i any -n -w queries.pcap 'port 53'",
  "Or turn on BIND's query log for a while, and upload the log:": "rndc querylog on",
};

export function HowToCapture() {
  return (
    <Disclosure summary="How to make a capture">
      <Stack gap="xs">
        {Object.entries(RECIPES).map(([purpose, command]) => (
          <div key={purpose}>
            <Text size="sm">{purpose}</Text>
            <Code block tabIndex={0}>
              {command}
            </Code>
          </div>
        ))}
        <Text size="sm">
          pcap, pcapng, dnstap, BIND's query log and dnsperf's list of names are read, plain or
          compressed with gzip, xz or zstd. pcap and dnstap are best, because they show each query's
          UDP size. A busy hour gives the most useful peak.
        </Text>
        <Text size="sm">
          A capture is personal data. pqzone keeps only counts, rates and the most-asked names,
          never a client's address, and deletes the file once it has been read.
        </Text>
      </Stack>
    </Disclosure>
  );
}
