"""Renders cloudformation-cli's docs for each schema in a folder, as `cfn generate` does.

Usage: cfn_docs.py SCHEMAS OUT. It skips the types that ccforge skips, and runs in one process
without validating schemas, which favours the peer. Prints how many types it rendered.
"""

import json
import logging
import sys
from pathlib import Path

from rpdk.core.project import Project

logging.disable(logging.CRITICAL)
schemas, out = map(Path, sys.argv[1:])
rendered = failed = 0
for path in sorted(schemas.glob("*.json")):
    schema = json.loads(path.read_text(encoding="utf-8"))
    if not {"create", "read", "delete"} <= schema.get("handlers", {}).keys():
        continue
    root = out / path.stem
    root.mkdir(parents=True, exist_ok=True)
    project = Project(overwrite_enabled=True, root=root)
    project.type_name = schema["typeName"]
    project.artifact_type = "RESOURCE"
    project.schema = schema
    try:
        project.generate_docs()
        rendered += 1
    except Exception:  # It cannot flatten every schema that AWS publishes.
        failed += 1
print(f"rendered {rendered} types and failed on {failed}")
sys.exit(0 if rendered else 1)
