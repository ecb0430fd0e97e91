"""The archive that Moodle's "Upload multiple feedback files in a zip" takes."""

import io
import re
import zipfile
from pathlib import Path

from leafgrade.export.worksheet import Slot
from leafgrade.model import Row


def feedback_zip(marked: list[tuple[Slot, Row]], feedback_folder: Path) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for slot, row in marked:
            if not slot.platform_id:
                continue
            # Moodle splits the folder's name at underscores, and goes by the number alone.
            name = re.sub(r"[\W_]+", " ", slot.student.name).strip()[:60] or "Participant"
            folder = f"{name}_{slot.platform_id.removeprefix('moodle:')}_assignsubmission_file_"
            for suffix in (".html", ".txt"):
                archive.write(feedback_folder / (row.srn + suffix), f"{folder}/feedback{suffix}")
    return data.getvalue()
