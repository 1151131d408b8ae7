"""Stored failures, read again: an older version filed some refusals and cut replies as failed."""

import re
from dataclasses import replace

from harmspectrum.models.completions import finish_status
from harmspectrum.models.faults import FINAL_STATUS, NO_COMPLETION, diagnose
from harmspectrum.models.messages import Reply


def rediagnosed(reply: Reply) -> Reply:
    """Return the reply with the status that its stored error would be given today."""
    error = re.fullmatch(r"HTTP (\d+): (.*)", reply.raw) if reply.status == "failed" else None
    if error is None:
        return reply
    if error[2].startswith(NO_COMPLETION):
        status = finish_status(*re.findall(r'finish_reason": ?"([^"]*)"', error[2]))
    else:
        status = FINAL_STATUS.get(diagnose(int(error[1]), error[2]), "failed")
    return reply if status == "ok" else replace(reply, status=status)
