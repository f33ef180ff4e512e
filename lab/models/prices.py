"""What tokens cost, from the list prices that the genai-prices package ships with."""

from contextlib import suppress
from functools import cache
from typing import Any

from .conversation import Usage
from .endpoint import Endpoint, check_installed


def price(endpoint: Endpoint, usage: Usage) -> float | None:
    """US dollars for one request of this size, or None if the model has no known price.

    It makes no request and needs no key. Long requests may cost more for each token, so price one
    request and multiply. Raises `ModelError` if the `models` extra is missing.
    """
    check_installed(endpoint)
    import genai_prices

    tokens = genai_prices.Usage(
        input_tokens=usage.input_tokens,
        cache_read_tokens=usage.cached_tokens,
        output_tokens=usage.output_tokens,
    )
    return list_price(endpoint, endpoint.name, tokens)


def list_price(endpoint: Endpoint, model: str, tokens: Any) -> float | None:
    """`tokens` is genai-prices' or pydantic-ai's count of them."""
    from genai_prices import calc_price

    if (provider := _seller(endpoint, model)) is None:
        return None
    return float(calc_price(tokens, model, provider_id=provider).total_price)


@cache  # to look for a model that is not listed is slow
def _seller(endpoint: Endpoint, model: str) -> str | None:
    """The `base_url`'s provider if it lists the model, and else the API's, if that does."""
    from genai_prices import Usage as Tokens
    from genai_prices import calc_price

    if endpoint.api == "ollama":
        return None
    if endpoint.base_url:
        with suppress(LookupError):
            return calc_price(Tokens(), model, provider_api_url=endpoint.base_url).provider.id
    with suppress(LookupError):
        provider = endpoint.api.removesuffix("-responses")
        return calc_price(Tokens(), model, provider_id=provider).provider.id
    return None
