"""Chat Completions, as servers other than OpenAI's speak it."""

import re
from typing import Any

from openai.types.chat import ChatCompletion
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.models.openai import LenientChatCompletion, OpenAIChatModel


class CompatibleModel(OpenAIChatModel):
    """Takes a completion that lacks the fields of OpenAI's which say nothing about the reply."""

    def validate_completion(self, response: ChatCompletion) -> LenientChatCompletion:
        completion = response.model_dump(warnings=False)
        if error := completion.get("error"):
            raise ModelHTTPError(_status_in(error), self.model_name, error)
        completion["object"] = "chat.completion"
        completion["id"] = completion["id"] or ""
        completion["model"] = completion["model"] or self.model_name
        for index, choice in enumerate(completion["choices"] or ()):
            choice["index"] = index
            choice["message"]["role"] = "assistant"
        return LenientChatCompletion.model_validate(completion)


def _status_in(error: Any) -> int:
    """A gateway that has sent HTTP 200 already may give the real status as the error's code."""
    match error:
        case {"code": int(status) | str(status)} if re.fullmatch(r"[45]\d\d", str(status)):
            return int(status)
        case _:
            return 200
