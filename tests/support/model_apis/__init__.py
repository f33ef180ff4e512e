"""Each provider's API as its documentation describes it: what it takes, refuses and answers."""

from .anthropic import Anthropic
from .chat import Chat, DeepSeek, Mistral, OpenRouter
from .google import Google
from .ollama import Ollama, OllamaCompatible
from .responses import Responses

PROVIDERS = {
    "openai": Chat(),
    "openai-responses": Responses(),
    "anthropic": Anthropic(),
    "google": Google(),
    "deepseek": DeepSeek(),
    "openrouter": OpenRouter(),
    "ollama": Ollama(),
    "mistral": Mistral(),
}
ROUTES = {
    getattr(api, "route", None) or api.base + api.path: api
    for api in (*PROVIDERS.values(), OllamaCompatible())
}
