"""Short forms of what `trc why --json` prints."""


def of_severity(findings, severity):
    return [(f["kind"], f["tasks"], f["objects"]) for f in findings if f["severity"] == severity]


def problems(findings):
    return of_severity(findings, "problem")


def suspects(findings):
    return of_severity(findings, "suspect")


def alarms(findings):
    return [(f["kind"], f["severity"]) for f in findings if f["severity"] != "note"]
