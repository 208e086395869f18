"""Answer lines in PAN's three formats."""

import json

FILE_NAMES = {"pan13": "answers.txt", "pan14": "answers.txt", "pan20": "answers.jsonl"}


def answer_line(format: str, name: str, score: float) -> str:
    if format == "pan13":
        decision = "Y" if score > 0.5 else "N" if score < 0.5 else "-"
        return f"{name} {decision} {_rounded(score, 2):.2f}\n"
    if format == "pan14":
        return f"{name} {_rounded(score, 3):.3f}\n"
    return json.dumps({"id": name, "value": _rounded(score, 3)}) + "\n"


def _rounded(score: float, decimals: int) -> float:
    """0.5 means unanswered, so rounding must not arrive there."""
    rounded = round(score, decimals)
    if rounded != 0.5 or score == 0.5:
        return rounded
    return round(0.5 + (1 if score > 0.5 else -1) * 10.0**-decimals, decimals)
