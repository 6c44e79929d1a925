"""Where the names of earlier releases are now. `pqzone.moved_names` explains the entries."""

MOVED: dict[str, str] = {
    "pqzone_worker.commands.algorithms": "pqzone_worker.commands.machine.algorithms",
    "pqzone_worker.commands.compare": "pqzone_worker.commands.study.compare",
    "pqzone_worker.commands.doctor": "pqzone_worker.commands.machine.doctor",
    "pqzone_worker.commands.inspect": "pqzone_worker.commands.zone.inspect",
    "pqzone_worker.commands.local_study": "pqzone_worker.commands.study.local_study",
    "pqzone_worker.commands.model_flags": "pqzone_worker.commands.common.model_flags",
    "pqzone_worker.commands.options": "pqzone_worker.commands.common.options",
    "pqzone_worker.commands.reading": "pqzone_worker.commands.common.reading",
    "pqzone_worker.commands.remote_study": "pqzone_worker.commands.study.remote_study",
    "pqzone_worker.commands.report": "pqzone_worker.commands.study.report",
    "pqzone_worker.commands.report:Output": "pqzone_worker.commands.study.output:Output",
    "pqzone_worker.commands.report_sections": "pqzone_worker._released.report_sections",
    "pqzone_worker.commands.report_text": "pqzone_worker.commands.study.report_text",
    "pqzone_worker.commands.report_text:FIT_LEGEND": "pqzone.export.fit_table:FIT_LEGEND",
    "pqzone_worker.commands.report_text:about": "pqzone.export.blocks:about",
    "pqzone_worker.commands.report_text:print_classes": (
        "pqzone_worker.commands.zone.responses_text:print_classes"
    ),
    "pqzone_worker.commands.report_text:shown": "pqzone.export.blocks:shown",
    "pqzone_worker.commands.responses": "pqzone_worker.commands.zone.responses",
    "pqzone_worker.commands.sample": "pqzone_worker.commands.zone.sample",
    "pqzone_worker.commands.sign": "pqzone_worker.commands.zone.sign",
    "pqzone_worker.commands.speed": "pqzone_worker.commands.machine.speed",
    "pqzone_worker.commands.verify": "pqzone_worker.commands.zone.verify",
    "pqzone_worker.lab.commands": "pqzone_worker.commands.lab.app",
    "pqzone_worker.lab.display": "pqzone_worker.commands.lab.display",
    "pqzone_worker.study:prepare": "pqzone_worker.shapes:prepare",
    "pqzone_worker.study:query_shapes": "pqzone_worker.shapes:query_shapes",
    "pqzone_worker.study:tailored_shapes": "pqzone_worker.shapes:tailored_shapes",
    "pqzone_worker.study:tally": "pqzone_worker.shapes:tally",
}
