"""Each provider's API as its documentation describes it: what it takes, refuses and answers."""

from .anthropic import Anthropic
from .chat import Chat, DeepSeek, Mistral, Ollama, OpenRouter
from .google import Google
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
