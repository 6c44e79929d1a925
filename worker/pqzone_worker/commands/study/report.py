"""`pqzone report`: a saved study under other what-ifs."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from pqzone import catalogue
from pqzone.reporting.build import build_report
from pqzone.reporting.saved import read_study
from pqzone_worker.commands.common.model_flags import WHAT_IF_FLAGS
from pqzone_worker.commands.study import output


@WHAT_IF_FLAGS.add_to
def report(
    file: Annotated[Path, Argument(metavar="STUDY", help="From `pqzone compare --save`.")],
    as_json: output.JsonFlag = False,
    as_csv: output.CsvFlag = False,
    as_markdown: output.MarkdownFlag = False,
    show: output.ShowFlag = None,
    as_html: output.HtmlFlag = False,
    names: output.NamesFlag = False,
    note: output.NoteFlag = None,
    **model_flags: Any,
) -> None:
    """Report on a saved study under other what-ifs, without measuring again."""
    printer = output.Output(as_json, as_csv, as_markdown, show, as_html, names, note)
    study = read_study(file)
    # A what-if may name a plug-in that the study had and this machine lacks.
    with catalogue.extended(each for each in study.plan.entries or () if each.plugin):
        what_if = WHAT_IF_FLAGS.build(WHAT_IF_FLAGS.given(model_flags))
        printer.print(build_report(study, what_if))
