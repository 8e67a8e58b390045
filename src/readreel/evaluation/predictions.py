"""What a method answered, in the format of `predictions.json`."""

import unicodedata
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, field_validator

from readreel.errors import DataError
from readreel.evaluation.files import read_json
from readreel.evaluation.ids import respellings


class Sighted(BaseModel):
    time: float
    box: tuple[int | float, int | float, int | float, int | float]
    text: str = ""


class Prediction(BaseModel):
    """`answer` is the best guess even when declined, and None only if the question failed."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    video_id: int | str | None = None
    answer: str | None
    declined: bool = False
    confidence: float | None = None
    evidence: tuple[Sighted, ...] = ()
    seconds: float | None = None
    fell_back: bool = False
    warnings: tuple[str, ...] = ()
    error: str | None = None

    @field_validator("answer")
    @classmethod
    def _composed(cls, answer: str | None) -> str | None:
        """As the questions' answers are, since é can be spelled in two ways."""
        return answer and unicodedata.normalize("NFC", answer)


Predictions = Mapping[str, Prediction]
_FILE = TypeAdapter(dict[str, Prediction])


def read_predictions(path: Path, ids: Collection[str] = ()) -> Predictions:
    """From a file or a run's folder. A bare answer may stand for `{"answer": ...}`, and 1.0 for 1 of `ids`."""
    path = path / "predictions.json" if path.is_dir() else path
    document = read_json(path)
    if not isinstance(document, dict):
        raise DataError(f'{path} is not a predictions file: it should be {{"question id": {{"answer": "..."}}}}')
    try:
        made = _FILE.validate_python(
            {key.strip(): v if isinstance(v, dict) else {"answer": v} for key, v in document.items()}
        )
    except ValidationError as error:
        problem = error.errors()[0]
        raise DataError(f"{path}, question {', '.join(map(str, problem['loc']))}: {problem['msg']}") from error
    respelled = respellings(made, ids)
    return {respelled.get(key, key): prediction for key, prediction in made.items()}


def as_json(predictions: Predictions) -> dict[str, Any]:
    return {key: prediction.model_dump(mode="json") for key, prediction in predictions.items()}
