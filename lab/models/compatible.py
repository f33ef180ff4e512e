"""Chat Completions, as servers other than OpenAI's speak it."""

from openai.types.chat import ChatCompletion
from pydantic_ai.models.openai import LenientChatCompletion, OpenAIChatModel


class CompatibleModel(OpenAIChatModel):
    """Takes a completion that lacks the fields of OpenAI's which say nothing about the reply."""

    def validate_completion(self, response: ChatCompletion) -> LenientChatCompletion:
        completion = response.model_dump(warnings=False)
        completion["object"] = "chat.completion"
        completion["id"] = completion["id"] or ""
        completion["model"] = completion["model"] or self.model_name
        for index, choice in enumerate(completion["choices"] or ()):
            choice["index"] = index
            choice["message"]["role"] = "assistant"
        return LenientChatCompletion.model_validate(completion)
