"""`pqzone report`, and the ways of printing a report that it shares with `pqzone compare`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import ValidationError
from typer import Argument, Option

from pqzone.errors import InputError
from pqzone.export.markdown import to_markdown
from pqzone.export.table import to_csv
from pqzone.model.report import Report
from pqzone.model.study import StudyData
from pqzone.reporting.build import build_report
from pqzone_worker.commands.common.model_flags import WHAT_IF_FLAGS
from pqzone_worker.commands.common.options import split_commas
from pqzone_worker.commands.study.report_sections import SECTIONS
from pqzone_worker.commands.study.report_text import print_summary
from pqzone_worker.terminal import print_paragraph

UNASKED = ("levels", "lab")  # empty unless the study asked for them
ON_REQUEST = [name for name in SECTIONS if name not in UNASKED]
OUTPUT = "Output"
JsonFlag = Annotated[
    bool, Option("--json", help="Print the whole report as JSON.", rich_help_panel=OUTPUT)
]
CsvFlag = Annotated[bool, Option("--csv", help="Print a row a cell.", rich_help_panel=OUTPUT)]
MarkdownFlag = Annotated[
    bool, Option("--markdown", help="Print a summary to send on.", rich_help_panel=OUTPUT)
]
ShowFlag = Annotated[
    list[str] | None,
    Option(
        "--show",
        metavar="S,S",
        help=f"Add sections to the text: all, {', '.join(ON_REQUEST)}.",
        rich_help_panel=OUTPUT,
    ),
]


@dataclass(frozen=True)
class Output:
    as_json: bool
    as_csv: bool
    as_markdown: bool
    show: list[str] | None

    def __post_init__(self) -> None:
        if self.as_json + self.as_csv + self.as_markdown > 1:
            raise InputError("--json, --csv and --markdown exclude each other.", "Give one.")
        for name in split_commas(self.show) or []:
            if name not in ("all", *SECTIONS):
                choices = ", ".join(SECTIONS)
                raise InputError(f'There is no section "{name}".', f"Choose from: all, {choices}.")

    def print(self, report: Report) -> None:
        if self.as_json:
            print(report.model_dump_json(indent=2))
        elif self.as_csv:
            print(to_csv(report), end="")
        elif self.as_markdown:
            print(to_markdown(report).rstrip("\n"))
        else:
            self._print_text(report)

    def _print_text(self, report: Report) -> None:
        chosen = split_commas(self.show) or []
        print_summary(report)
        for name, print_section in SECTIONS.items():
            if name in chosen or "all" in chosen or name in UNASKED:
                print_section(report)
        if not chosen:
            print()
            print_paragraph(f"--show adds: {', '.join(ON_REQUEST)}, or all.")


@WHAT_IF_FLAGS.add_to
def report(
    file: Annotated[Path, Argument(metavar="STUDY", help="From `pqzone compare --save`.")],
    as_json: JsonFlag = False,
    as_csv: CsvFlag = False,
    as_markdown: MarkdownFlag = False,
    show: ShowFlag = None,
    **model_flags: Any,
) -> None:
    """Report on a saved study under other what-ifs, without measuring again."""
    output = Output(as_json, as_csv, as_markdown, show)
    what_if = WHAT_IF_FLAGS.build(WHAT_IF_FLAGS.given(model_flags))
    output.print(build_report(_load(file), what_if))


def _load(file: Path) -> StudyData:
    try:
        return StudyData.model_validate_json(file.read_bytes())
    except OSError as error:
        cause = f"{error.strerror}."
    except ValidationError:
        cause = "This is not a saved study that this release can read."
    raise InputError(cause, "Make one with `pqzone compare --save FILE`.", file=str(file))
