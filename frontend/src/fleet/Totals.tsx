import { Button } from "@mantine/core";
import { Link } from "@tanstack/react-router";
import type { Schemas } from "../api/types";
import { bytes, count, plural } from "../format/numbers";
import { AlgorithmName } from "../ui/AlgorithmName";
import { DataTable } from "../ui/DataTable";
import { Disclosure } from "../ui/Disclosure";
import { Aside } from "../ui/Text";

/** Of the zones in an algorithm's way, those with the most TCP are named unasked. */
const MOST_NAMED = 5;

type Props = {
  totals: Schemas["FleetTotals"];
  label: (algorithm: string) => string;
  onSort: (by: string) => void;
};

export function Totals({ totals, label, onSort }: Props) {
  return (
    <DataTable
      label="Totals by algorithm"
      rows={totals.algorithms}
      rowKey={({ algorithm }) => algorithm}
      columns={[
        {
          title: "Algorithm",
          cell: ({ algorithm: id }) => (
            <AlgorithmName algorithm={{ id, label: label(id), warning: null }} />
          ),
        },
        { title: "Works", unit: "zones", cell: (row) => count(row.works) },
        { title: "With costs", unit: "zones", cell: (row) => count(row.works_with_costs) },
        { title: "Fails", unit: "zones", cell: (row) => count(row.fails) },
        { title: "Signatures", cell: (row) => count(row.signatures) },
        {
          title: "Signed size",
          cell: ({ text_bytes }) => (
            <>
              {bytes(text_bytes.value)}
              <Aside>{text_bytes.basis}</Aside>
            </>
          ),
        },
        {
          title: "Zones in its way",
          unit: "it does not fit, or is too slow",
          kind: "prose",
          cell: ({ in_the_way }) => <InTheWay names={in_the_way} />,
        },
        {
          title: "",
          cell: ({ algorithm }) => (
            <Button
              variant="subtle"
              size="compact-sm"
              aria-label={`Rank the zones by their TCP under ${label(algorithm)}`}
              onClick={() => onSort(`-tcp:${algorithm}`)}
            >
              Rank the zones
            </Button>
          ),
        },
      ]}
    />
  );
}

function InTheWay({ names }: { names: string[] }) {
  if (!names.length) return "None";
  const links = [...new Set(names)].map((name, index) => (
    <span key={name}>
      {index > 0 && ", "}
      <Link to="/fleet" search={{ q: name }}>
        {name}
      </Link>
    </span>
  ));
  return (
    <div className="anywhere">
      <strong>{plural(names.length, "zone")}:</strong> {links.slice(0, MOST_NAMED)}
      {links.length > MOST_NAMED && <Disclosure summary="All of them">{links}</Disclosure>}
    </div>
  );
}
