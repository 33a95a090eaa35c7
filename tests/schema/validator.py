"""Puts schemas and documents before python3-jsonschema. As a program, it reads a list of trials from its input."""

import json
import sys

from jsonschema import Draft202012Validator


def check(schema, valid, invalid=()):
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    for document in valid:
        validator.validate(document)
    for document in invalid:
        assert not validator.is_valid(document), f"the schema accepts {document}"


if __name__ == "__main__":
    for trial in json.load(sys.stdin.buffer):
        check(trial["schema"], map(json.loads, trial["valid"]), map(json.loads, trial["invalid"]))
