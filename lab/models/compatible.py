"""Chat Completions, as servers other than OpenAI's speak it."""

import re
from typing import Any

from openai.types.chat import ChatCompletion
from pydantic_ai.exceptions import ModelHTTPError
from pydantic_ai.models.openai import LenientChatCompletion, OpenAIChatModel
from pydantic_ai.models.openrouter import OpenRouterModel


class CompatibleModel(OpenAIChatModel):
    """Accepts a completion that lacks OpenAI's bookkeeping fields, such as `id` and `object`."""

    def validate_completion(self, response: ChatCompletion) -> LenientChatCompletion:
        completion = response.model_dump(warnings=False)
        _raise_error_in(completion, self.model_name)
        completion["object"] = "chat.completion"
        completion["id"] = completion["id"] or ""
        completion["model"] = completion["model"] or self.model_name
        for index, choice in enumerate(completion["choices"] or ()):
            choice["index"] = index
            choice["message"]["role"] = "assistant"
        return LenientChatCompletion.model_validate(completion)


class OpenRouter(OpenRouterModel):
    """Raises an error inside an HTTP 200 itself, as the library drops whose fault that was."""

    def validate_completion(self, response: ChatCompletion) -> Any:
        _raise_error_in(response.model_dump(warnings=False), self.model_name)
        return super().validate_completion(response)


def _raise_error_in(completion: dict[str, Any], model: str) -> None:
    """An error that came while the model wrote is in the choice, beside what it had written."""
    match completion:
        case {"error": error} if error:
            raise ModelHTTPError(_status_in(error), model, error)
        case {"choices": [{"error": error} as choice]} if error:
            body = {"error": error, "finish_reason": choice.get("native_finish_reason")}
            raise ModelHTTPError(_status_in(error), model, body)
        case _:
            pass


def _status_in(error: Any) -> int:
    """A gateway that has sent HTTP 200 already may give the real status as the error's code."""
    match error:
        case {"code": int(status) | str(status)} if re.fullmatch(r"[45]\d\d", str(status)):
            return int(status)
        case _:
            return 200
